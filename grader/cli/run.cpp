#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "grader/cli/commands.hpp"
#include "grader/console/common_options.hpp"
#include "grader/console/launch_progress.hpp"
#include "grader/console/terminal.hpp"
#include "grader/judge/causes.hpp"
#include "grader/judge/effects.hpp"
#include "grader/judge/explain.hpp"
#include "grader/judge/hints.hpp"
#include "grader/judge/pipeline.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/text.hpp"
#include "harness/client/program_executor.hpp"

namespace cugrade {
namespace {

struct RunOptions {
    std::vector<std::string> files;
    std::vector<std::string> include_folders;
    std::string arch;
    bool has_per_thread_streams = false;
    DeviceModel model;
    std::string report;
    std::vector<std::string> arguments;
};

// No limit on time could tell a heavy program from an endless one, so the user is told, and decides.
void remind_until_stopped(const std::stop_token& stop) {
    constexpr std::chrono::seconds kFirstReminder(30);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    const auto start = std::chrono::steady_clock::now();
    for (auto elapsed = kFirstReminder;; elapsed *= 2) {
        if (sleeper.wait_until(lock, stop, start + elapsed, [&] { return stop.stop_requested(); })) return;
        complain(
            fmt::format("still running after {} s. The simulator is far slower than a GPU: unless a loop is "
                        "endless, try a smaller size. Ctrl-C ends it, and shows what was found so far.",
                        elapsed.count()));
    }
}

// The program's record, with the findings that count and the compiler's.
Record simulate(const ProgramExecutor& executor) {
    const std::jthread reminder(remind_until_stopped);
    const JudgeContext context{.cases = {SpecCase()}, .is_program = true};
    Runs runs;
    run_schedule(context, std::bind_front(&ProgramExecutor::execute, &executor), runs);
    const Evidence evidence = evidence_of(context, schedule(context, runs).current);
    Record record = evidence.runs.empty() ? Record() : evidence.runs[0].record;
    record.findings.insert(record.findings.end(), evidence.compile_findings.begin(), evidence.compile_findings.end());
    return record;
}

int report_run(Record record, const RunOptions& options) {
    std::vector<Finding>& findings = record.findings = one_for_each_cause(without_effects(explain({}, record)));
    // A program that gives up after an error frees nothing.
    if (record.exit_status != 0 && std::ranges::any_of(findings, is_error))
        std::erase_if(findings, [](const Finding& finding) { return finding.kind == Kind::Leak; });
    for (Finding& finding : findings) {
        if (finding.hint.empty() && !was_interrupted()) finding.hint = hint_from_record(finding, record);
    }
    std::ranges::stable_sort(findings, leads);
    print(stderr, text_findings(findings, style_for(stderr)));
    if (was_interrupted()) record.exit_status = 128 + interrupting_signal();  // As a shell gives it.
    if (!options.report.empty()) write_file(options.report, json_run_report(record));
    if (was_interrupted()) {
        complain("interrupted, with " + count_of(findings.size(), "finding") + " so far");
    } else if (record.exit_status != 0) {
        complain(fmt::format("the program left with status {}", record.exit_status));
    }

    if (std::ranges::any_of(findings, is_not_judged)) return kCouldNotJudge;
    const bool failed = record.exit_status != 0 || std::ranges::any_of(findings, is_error);
    return failed ? kSomethingFailed : kNothingFailed;
}

int run(const RunOptions& options) {
    constexpr double kCompileSeconds = 3600;  // The program is the user's own, and Thrust can take minutes.
    const Compiler compiler({.seconds = kCompileSeconds});
    Application application{{options.files.begin(), options.files.end()},
                            {options.include_folders.begin(), options.include_folders.end()}};
    application.has_per_thread_streams = options.has_per_thread_streams;
    application.keeps_arch = !options.arch.empty();
    if (application.keeps_arch) application.arch = options.arch;
    const ProgramExecutor executor(application, options.arguments, compiler, LaunchProgressPrinter(), options.model);
    const DeferredInterrupt until_reported;
    return report_run(simulate(executor), options);
}

}  // namespace

void add_run(CommandLine& line) {
    Subcommand& command = line.add("run", "Run a CUDA program on the simulator, with all checks");
    RunOptions& options = command.performs(run);
    command.list("FILE", options.files, "Its source files", Presence::Required);
    command.list("-I", options.include_folders, "A folder of headers");
    command.text("--arch", options.arch, "The virtual architecture (default: compute_75, or a newer one if needed)");
    command.choice("--default-stream", options.has_per_thread_streams, {{"legacy", false}, {"per-thread", true}},
                   "Which default stream the program uses, as for nvcc (default: legacy)");
    add_model_option(command, options.model);
    command.text("--report", options.report, "Write the findings and counters to this file, as JSON");
    command.after_dashes(options.arguments);
    command.footer("Arguments after -- go to the program.");
}

}  // namespace cugrade
