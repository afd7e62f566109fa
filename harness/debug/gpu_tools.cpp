#include "harness/debug/gpu_tools.hpp"

#include "harness/base/text.hpp"
#include "harness/compile/build_dir.hpp"
#include "harness/compile/shell.hpp"

namespace cugrade {
namespace {

struct SanitizerUse {
    Kind kind;
    const char* options;
    const char* purpose;
};

// The first is also for all other kinds.
constexpr SanitizerUse kSanitizerUses[] = {
    {Kind::OutOfBounds, "--tool memcheck", "Find bad memory accesses"},
    {Kind::DataRace, "--tool racecheck", "Find races (it sees those in shared memory only)"},
    {Kind::UninitializedRead, "--tool initcheck", "Find reads of unset values (it sees those in global memory only)"},
    {Kind::BarrierDivergence, "--tool synccheck", "Find misused barriers"},
    {Kind::Leak, "--tool memcheck --leak-check full", "Find leaks"},
};

}  // namespace

fs::path find_gpu_tool(const std::string& name, const Toolchain& toolchain) {
    const fs::path beside = toolchain.nvcc.parent_path() / name;
    return fs::exists(beside) ? beside : program_on_path(name);
}

GpuToolCall debugger_call(const DebugPrograms& programs) {
    Arguments options = {"-q", "-ex", "set cuda break_on_launch application", "-ex", "run"};
    // ptxas garbles a path that is not plain, and the debugger then finds no source.
    if (!is_safe_for_shell(programs.sources.native())) options = Arguments{"-d", programs.sources} + options;
    return {"Step through the kernel (then: next, print VARIABLE, cuda thread 5, continue, quit)", "cuda-gdb", options};
}

GpuToolCall sanitizer_call(std::optional<Kind> kind) {
    SanitizerUse chosen = kSanitizerUses[0];
    for (const SanitizerUse& use : kSanitizerUses) {
        if (use.kind == kind) chosen = use;
    }
    return {chosen.purpose, "compute-sanitizer", split(chosen.options, ' ')};
}

}  // namespace cugrade
