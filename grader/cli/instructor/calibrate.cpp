#include <fmt/core.h>

#include "grader/cli/instructor/commands.hpp"
#include "grader/console/terminal.hpp"
#include "grader/instructor/author/calibration.hpp"
#include "grader/judge/timing.hpp"
#include "harness/base/error.hpp"
#include "harness/base/parallel.hpp"
#include "harness/base/text.hpp"
#include "harness/client/gpu_worker.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {
namespace {

struct Line {
    int status;
    std::string text;
};

Line describe(const TimedFile& timed, const ExerciseResult& result) {
    const std::string name = fmt::format("{:<44}", printable(timed.name));
    if (!result.error.empty()) return {kCouldNotJudge, fmt::format("! {} {}", name, printable(result.error))};
    if (result.unmeasured > 0) return {kCouldNotJudge, fmt::format("! {} not timed: {}", name, result.why_unmeasured)};
    if (result.verdict != Verdict::Pass && result.verdict != Verdict::Slow) {
        const std::string why = result.findings.empty() ? "it is the stub" : printable(result.findings[0].message);
        return {kSomethingFailed, fmt::format("✗ {} is not right: {}", name, why)};
    }
    const bool in_time = result.timing && !check_time(*result.timing);
    const std::string time =
        result.timing ? fmt::format("{:>10} {:>8.2f}×", duration_text(result.timing->median_us), result.timing->ratio)
                      : "ran out of time";
    const char* problem = timed.is_sensible && !in_time ? "  misses the threshold: raise max_ratio"
                          : timed.is_sensible && result.verdict != Verdict::Pass
                              ? "  misses an efficiency limit: loosen it"
                          : !timed.is_sensible && in_time ? "  meets the threshold: lower max_ratio"
                                                          : nullptr;
    if (problem != nullptr) return {kSomethingFailed, fmt::format("✗ {} {}{}", name, time, problem)};
    return {kNothingFailed, fmt::format("✓ {} {}  {}", name, time, name_of(result.verdict))};
}

int calibrate(const Selection& selection) {
    const Course course(selection.course);
    const std::vector<const Exercise*> exercises = course.choose(selection.ids);
    if (const GpuInfo gpu = find_usable_gpu(Compiler().toolchain()); gpu.name.empty())
        throw Error("calibrate needs a GPU, but " + gpu.problem + ".");
    const Judge judge({.backend = BackendChoice::Gpu, .fresh = true});
    const ScratchFolder scratch;
    int status = kNothingFailed;
    std::string device;
    for (const Exercise* exercise : exercises) {
        const Spec spec = load_spec(exercise->spec());
        if (!spec.timing) {
            if (!selection.ids.empty()) print(stdout, exercise->name + " is not timed\n");
            continue;
        }
        const std::vector<TimedFile> files = calibration_files(*exercise, scratch.path());
        std::vector<ExerciseResult> results(files.size());
        in_parallel(files.size(), kMostChecksAtOnce,
                    [&](size_t index) { results[index] = judge.check(*exercise, files[index].file); });
        print(stdout, fmt::format("{}, limit {:g}×\n", printable(exercise->name), spec.timing->max_ratio));
        for (size_t index = 0; index < files.size(); ++index) {
            const Line line = describe(files[index], results[index]);
            print(stdout, "  " + line.text + "\n");
            status = std::max(status, line.status);
            if (const std::optional<TimingResult>& timing = results[index].timing) device = timing->device;
        }
    }
    if (!device.empty() && status != kCouldNotJudge) {
        print(stdout,
              fmt::format("\n{} the {}.\n",
                          status == kNothingFailed ? "The thresholds suit" : "Some thresholds do not suit", device));
    }
    return status;
}

}  // namespace

void add_calibrate(CommandLine& line) {
    Subcommand& command = line.add("calibrate", "Show that the timing thresholds suit this GPU");
    add_selection(command, command.performs(calibrate));
}

}  // namespace cugrade
