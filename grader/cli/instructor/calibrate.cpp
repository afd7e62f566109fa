#include <fmt/core.h>

#include "grader/cli/instructor/commands.hpp"
#include "grader/console/terminal.hpp"
#include "grader/instructor/author/calibration.hpp"
#include "grader/instructor/author/expectations.hpp"
#include "grader/judge/bounds.hpp"
#include "grader/judge/timing.hpp"
#include "grader/report/finding_text.hpp"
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

struct Judged {
    ExerciseResult on_gpu;
    CourseCheck without_gpu;  // Of a sensible file.
};

std::string estimate_column(const ExerciseResult& result) {
    const bool is_known = result.estimate && result.estimate->ratio > 0;
    return is_known ? fmt::format("estimate {:>5}×", rough_ratio(result.estimate->ratio)) : "no estimate    ";
}

Line describe(const TimedFile& timed, const Judged& judged) {
    const ExerciseResult& result = judged.on_gpu;
    const std::string name = fmt::format("{:<44}", printable(timed.name));
    if (!result.error.empty()) return {kCouldNotJudge, fmt::format("! {} {}", name, printable(result.error))};
    if (result.unmeasured > 0) return {kCouldNotJudge, fmt::format("! {} not timed: {}", name, result.why_unmeasured)};
    if (result.verdict != Verdict::Pass && result.verdict != Verdict::Slow) {
        const std::string why = result.findings.empty() ? "it is the stub" : printable(result.findings[0].message);
        return {kSomethingFailed, fmt::format("✗ {} is not right: {}", name, why)};
    }
    const bool in_time = result.timing && !check_time(*result.timing);
    const std::string measured =
        result.timing ? fmt::format("{:>10} {:>8.2f}×", duration_text(result.timing->median_us), result.timing->ratio)
                      : "ran out of time";
    const std::string time = fmt::format("{:>20}  {}", measured, estimate_column(result));
    const char* problem = timed.is_sensible && !in_time ? "  misses the threshold: raise max_ratio"
                          : timed.is_sensible && result.verdict != Verdict::Pass
                              ? "  misses an efficiency limit: loosen it"
                          : !timed.is_sensible && in_time ? "  meets the threshold: lower max_ratio"
                                                          : nullptr;
    if (problem != nullptr) return {kSomethingFailed, fmt::format("✗ {} {}{}", name, time, problem)};
    if (const CourseCheck& check = judged.without_gpu; check.status == CheckStatus::Broken) {
        const bool was_judged = check.result && check.result->verdict != Verdict::Error;
        return {was_judged ? kSomethingFailed : kCouldNotJudge,
                fmt::format("✗ {} {}  does not pass without a GPU:\n      {}", name, time,
                            trim(indented(check.message, "      ")))};
    }
    return {kNothingFailed, fmt::format("✓ {} {}  {}", name, time, name_of(result.verdict))};
}

int calibrate(const Selection& selection) {
    const Course course(selection.course);
    const std::vector<const Exercise*> exercises = course.choose(selection.ids);
    if (const GpuInfo gpu = find_usable_gpu(Compiler().toolchain()); gpu.name.empty())
        throw Error("calibrate needs a GPU, but " + gpu.problem + ".");
    const Judge judge({.backend = BackendChoice::Gpu, .fresh = true});
    const Judge simulator({.backend = BackendChoice::Simulator});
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
        std::vector<Judged> results(files.size());
        in_parallel(files.size(), kMostChecksAtOnce,
                    [&](size_t index) { results[index].on_gpu = judge.check(*exercise, files[index].file); });
        in_parallel(files.size(), kMostChecksAtOnce, [&](size_t index) {
            if (!files[index].is_sensible || spec.efficiency.empty()) return;
            results[index].without_gpu =
                check_solution_without_gpu(simulator.check(*exercise, files[index].file), spec);
        });
        print(stdout, fmt::format("{}, limit {:g}×\n", printable(exercise->name), spec.timing->max_ratio));
        for (size_t index = 0; index < files.size(); ++index) {
            const Line line = describe(files[index], results[index]);
            print(stdout, "  " + line.text + "\n");
            status = std::max(status, line.status);
            if (const std::optional<TimingResult>& timing = results[index].on_gpu.timing) device = timing->device;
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
