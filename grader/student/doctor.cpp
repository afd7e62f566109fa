#include "grader/student/doctor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "grader/console/progress.hpp"
#include "grader/judge/gpu_trial.hpp"
#include "grader/student/editor_support.hpp"
#include "grader/student/gpu_tools.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/toolchain.hpp"
#include "harness/gpu/driver.hpp"
#include "harness/runtime/device/device.hpp"
#include "harness/sandbox/scratch.hpp"
#include "harness/sim/execute/properties.hpp"

namespace cugrade {
namespace {

constexpr int kOldestCapability = 75;
constexpr std::string_view kWithoutGpu = "Until then the simulator checks everything but the timing.";

constexpr std::string_view kTrialProgram = R"(__global__ void mark(int* place) { *place = 7; }
int main() {
    int* place = nullptr;
    int value = 0;
    cudaMalloc(&place, sizeof value);
    mark<<<1, 1>>>(place);
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost);
    cudaFree(place);
    return value;
}
)";

Vital skipped(const char* name) { return {name, Health::Skipped, "not tried"}; }

// An Error gives the cause, and in its next sentence the remedy.
Vital failed(const char* name, Health health, std::string_view error, std::string_view usual_remedy) {
    const std::string_view remedy = after(error, ". ");
    return {name, health, std::string(before(error, ". ")), std::string(remedy.empty() ? usual_remedy : remedy)};
}

Vital cache_vital() {
    const fs::path probe = cache_folder() / fmt::format("probe-{}", ::getpid());
    try {
        write_file(probe, "written");
        fs::remove(probe);
        return {
            "cache", Health::Ok,
            fmt::format("{}, with {} free", cache_folder().string(), byte_size(fs::space(cache_folder()).available))};
    } catch (const std::exception& error) {
        return {"cache", Health::Broken, replace_all(error.what(), probe.string(), "to " + cache_folder().string()),
                "Set CUGRADE_CACHE to a folder that has room and that you may write to."};
    }
}

std::optional<Toolchain> add_toolchain(std::vector<Vital>& vitals) {
    try {
        Toolchain toolchain = find_toolchain();
        const std::string banner = capture({.arguments = {toolchain.host_compiler, "--version"}}).output;
        vitals.push_back(
            {"toolkit", Health::Ok, fmt::format("nvcc {}, {}", toolchain.version, toolchain.nvcc.string())});
        vitals.push_back({"host-compiler", Health::Ok,
                          fmt::format("{}, {}", before(banner, "\n"), toolchain.host_compiler.string())});
        return toolchain;
    } catch (const std::exception& error) {
        const std::string_view text = error.what();
        const bool is_host = contains(text, "g++") || contains(text, "binutils");
        vitals.push_back(is_host ? Vital{"toolkit", Health::Ok, "nvcc is there"}
                                 : failed("toolkit", Health::Broken, text, "Run `make build`, which sets one up."));
        vitals.push_back(is_host ? failed("host-compiler", Health::Broken, text, "Install g++.")
                                 : skipped("host-compiler"));
        return std::nullopt;
    }
}

Vital simulator_vital() {
    try {
        const ScratchFolder folder;
        write_file(folder.path() / "trial.cu", kTrialProgram);
        const Compiler compiler;
        const Compiled compiled = compiler.compile(Application{.files = {folder.path() / "trial.cu"}});
        if (compiled.modules.empty())
            throw Error("a trial kernel does not compile: " + compiled.findings.at(0).message);
        const Record record = run_application(compiled.modules, {}, compiler);
        if (!record.findings.empty()) throw Error("a trial kernel does not run: " + record.findings[0].message);
        if (record.exit_status != 7) throw Error("a trial kernel gives the wrong result");
        return {"simulator", Health::Ok, "a trial kernel compiles and runs"};
    } catch (const std::exception& error) {
        return failed("simulator", Health::Broken, error.what(), "Run `make build`, and try again.");
    }
}

Vital driver_vital(const GpuInfo& gpu, const std::optional<Toolchain>& toolchain) {
    if (contains(gpu.problem, "finds no GPU")) return {"driver", Health::Ok, "installed"};
    if (gpu.name.empty()) {
        return {"driver", Health::Limited, gpu.problem,
                fmt::format("If this machine has an NVIDIA GPU, {} its driver (under WSL2, in Windows), restart, and "
                            "try nvidia-smi. {}",
                            gpu.may_recover ? "reinstall" : "install", kWithoutGpu)};
    }
    const int major = gpu.driver_version / 1000;
    const std::string detail = fmt::format("supports CUDA {}.{}", major, gpu.driver_version % 1000 / 10);
    if (!toolchain || major >= toolchain->major) return {"driver", Health::Ok, detail};
    return {"driver", Health::Limited, fmt::format("{}, which is older than nvcc {}", detail, toolchain->version),
            fmt::format("Update the driver, or point CUGRADE_NVCC at an nvcc that it supports. {}", kWithoutGpu)};
}

Vital gpu_vital(const GpuInfo& gpu, const Vital& driver) {
    if (gpu.name.empty() && driver.health != Health::Ok) return skipped("gpu");
    if (gpu.name.empty()) {
        return {"gpu", Health::Limited, gpu.problem,
                fmt::format("Look at CUDA_VISIBLE_DEVICES. On a cluster, ask for a node with a GPU; in Docker, pass "
                            "--gpus all. {}",
                            kWithoutGpu)};
    }
    const std::string detail = fmt::format("{}, compute capability {}.{}, {}", gpu.name, gpu.compute_capability / 10,
                                           gpu.compute_capability % 10, byte_size(gpu.memory_bytes));
    if (gpu.compute_capability >= kOldestCapability) return {"gpu", Health::Ok, detail};
    return {"gpu", Health::Limited, detail, fmt::format("Use one of compute capability 7.5 or later. {}", kWithoutGpu)};
}

std::map<std::string, std::vector<int>> launch_limits(const std::function<int(int)>& value_of) {
    const auto each_axis = [&](int x) { return std::vector{value_of(x), value_of(x + 1), value_of(x + 2)}; };
    return {{"block", each_axis(attribute::kMaxBlockX)},
            {"grid", each_axis(attribute::kMaxGridX)},
            {"threads_per_block", {value_of(attribute::kMaxThreadsPerBlock)}},
            {"shared_bytes_per_block", {value_of(attribute::kSharedBytesPerBlock)}},
            {"multiprocessors", {value_of(attribute::kMultiprocessors)}}};
}

void add_gpu(Checkup& checkup, const std::optional<Toolchain>& toolchain) {
    const GpuInfo gpu = probe_gpu();
    const Vital driver = driver_vital(gpu, toolchain);
    checkup.vitals.insert(checkup.vitals.end(), {driver, gpu_vital(gpu, driver)});
    if (driver.health == Health::Ok && checkup.vitals.back().health == Health::Ok) {
        // A worker has just survived starting this driver.
        const gpu::Driver started;
        checkup.device = gpu.name;
        checkup.limits = launch_limits([&](int number) { return started.attribute(number); });
        return;
    }
    const protocol::DeviceFacts simulated = sim::simulated_device();
    checkup.device = "the simulator";
    checkup.limits = launch_limits([&](int number) { return simulated.attributes[number]; });
}

Vital confinement_vital(bool can_compile) {
    const std::vector<std::string> compiler = can_compile ? compiler_layers() : confinement_layers(Profile::Compiler);
    const std::vector<std::string> guest = confinement_layers(Profile::Guest);
    const auto named = [](const std::vector<std::string>& layers) {
        return layers.empty() ? "none" : join(layers, ", ");
    };
    const std::string detail = fmt::format("the compiler: {}; your code: {}", named(compiler), named(guest));
    if (!compiler.empty() && !guest.empty()) return {"confinement", Health::Ok, detail};
    return {"confinement", Health::Limited, detail,
            "Check only files that you trust. To check others', use Linux 5.13 or later with Landlock and seccomp, or "
            "install bubblewrap."};
}

Vital gpu_tools_vital(const Toolchain& toolchain) {
    std::vector<std::string> missing;
    for (const char* name : kGpuTools) {
        if (find_gpu_tool(name, toolchain).empty()) missing.emplace_back(name);
    }
    if (missing.empty()) return {"debuggers", Health::Ok, join({kGpuTools.begin(), kGpuTools.end()}, ", ")};
    return {"debuggers", Health::Limited, "not found: " + join(missing, ", "), std::string(kHowToGetGpuTools)};
}

Vital editor_vital(const fs::path& course_folder, const Toolchain& toolchain) {
    try {
        const EditorSupport support = set_up_clangd(Course(course_folder), toolchain);
        if (support.users_file.empty())
            return {"editor", Health::Ok, "clangd is set up in " + support.settings.string()};
        return {"editor", Health::Limited, support.users_file.string() + " is your own, and was left alone",
                fmt::format("If clangd marks CUDA as errors, copy from {}, or delete your file.",
                            support.settings.string())};
    } catch (const std::exception& error) {
        return failed("editor", Health::Limited, error.what(), "Run this in a course that you may write to.");
    }
}

}  // namespace

bool Checkup::can_check() const {
    return std::none_of(vitals.begin(), vitals.end(),
                        [](const Vital& vital) { return vital.health == Health::Broken; });
}

Checkup examine_machine(const fs::path& course_folder) {
    const Progress progress("Examining this machine", 1);
    Checkup checkup{.vitals = {cache_vital()}};
    std::vector<Vital>& vitals = checkup.vitals;
    // Finding the toolchain needs the cache.
    const std::optional<Toolchain> toolchain = checkup.can_check() ? add_toolchain(vitals) : std::nullopt;
    if (vitals.size() == 1) vitals.insert(vitals.end(), {skipped("toolkit"), skipped("host-compiler")});
    vitals.push_back(toolchain ? simulator_vital() : skipped("simulator"));
    vitals.push_back(confinement_vital(vitals.back().health == Health::Ok));
    add_gpu(checkup, toolchain);
    vitals.push_back(toolchain ? gpu_tools_vital(*toolchain) : skipped("debuggers"));
    vitals.push_back(toolchain ? editor_vital(course_folder, *toolchain) : skipped("editor"));
    return checkup;
}

}  // namespace cugrade
