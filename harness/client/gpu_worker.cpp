#include "harness/client/gpu_worker.hpp"

#include <algorithm>

#include "harness/base/error.hpp"

namespace cugrade {

void GpuWorker::open(const std::string& harness_kernels) {
    if (worker_) return;
    worker_ = std::make_unique<Worker>(
        Plan{.task = Task::Standby, .backend = Backend::Gpu, .harness_kernels = harness_kernels});
}

std::vector<Record> GpuWorker::run(const Plan& plan, const Compiler& compiler,
                                   const std::function<bool(const Record&)>& is_too_slow) {
    std::vector<Record> records;
    try {
        if (is_used_) records = run_once(plan);
    } catch (const Error&) {
        records.clear();
    }
    if (!is_used_ || std::any_of(records.begin(), records.end(), is_too_slow)) {
        close();
        records = run_once(plan);
    }
    locate_host_lines(records, plan.student.at(0), compiler);
    return records;
}

// Afterwards it is in use only if nothing went wrong.
std::vector<Record> GpuWorker::run_once(const Plan& plan) {
    open(plan.harness_kernels);
    is_used_ = false;
    std::unique_ptr<Worker> worker = std::move(worker_);
    std::vector<Record> records = run_cases_on(worker, plan);
    const auto went_wrong = [&](const Record& record) { return is_spoiled(record, plan.tolerated); };
    if (worker && serves_many() && std::none_of(records.begin(), records.end(), went_wrong)) {
        worker->send({.task = Task::Standby});
        worker_ = std::move(worker);
        is_used_ = true;
    }
    return records;
}

// Closing a context would disturb another worker's timing, so this one first takes its share of the GPU again.
void GpuWorker::close() {
    if (!std::exchange(is_used_, false)) return;
    const std::unique_ptr<Worker> worker = std::move(worker_);
    try {
        worker->send({.task = Task::Probe});
        worker->next();
    } catch (const Error&) {
        return;  // It has gone already.
    }
}

}  // namespace cugrade
