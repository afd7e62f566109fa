#include "harness/client/gpu_worker.hpp"

#include <algorithm>

#include <fmt/core.h>
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

bool has_finding(const std::vector<Record>& records, Kind kind) {
    return std::any_of(records.begin(), records.end(), [&](const Record& record) {
        return std::any_of(record.findings.begin(), record.findings.end(),
                           [&](const Finding& finding) { return finding.kind == kind; });
    });
}

}  // namespace

GpuInfo find_usable_gpu(const Toolchain& toolchain, const std::optional<std::string>& visible_device) {
    GpuInfo gpu = probe_gpu(visible_device);
    const int driver_major = gpu.driver_version / 1000;
    if (gpu.name.empty() || driver_major >= toolchain.major) return gpu;
    return {.problem = fmt::format("the NVIDIA driver supports CUDA {}.{}, which is older than nvcc {}. Update the "
                                   "driver, or point CUGRADE_NVCC at an nvcc that it supports",
                                   driver_major, gpu.driver_version % 1000 / 10, toolchain.version)};
}

void GpuWorker::open_ahead() {
    if (!waiting_) waiting_ = std::make_unique<Worker>(Plan{.task = Task::Standby, .backend = Backend::Gpu});
}

std::vector<Record> GpuWorker::run(const Plan& plan, const Compiler& compiler) {
    std::vector<Record> records = run_cases(plan, compiler, std::move(waiting_));
    const auto went_wrong = [&](const Record& record) { return has_failed(record, plan.tolerated); };
    if (std::none_of(records.begin(), records.end(), went_wrong)) return records;
    // A GPU that is breaking down gives the same errors as a wrong kernel, and a busy one makes any kernel slow.
    Worker test({.task = Task::TestGpu, .backend = Backend::Gpu, .harness_kernels = plan.harness_kernels});
    const std::string doubt = test.next().record.times.doubt;
    if (!doubt.empty() && has_finding(records, Kind::Timeout)) throw Error("it ran out of time while " + doubt);
    return records;
}

}  // namespace cugrade
