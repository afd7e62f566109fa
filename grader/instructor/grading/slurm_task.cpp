#include "grader/instructor/grading/slurm_task.hpp"

#include <fmt/core.h>

#include "grader/instructor/grading/commands.hpp"
#include "grader/instructor/grading/judge_answers.hpp"
#include "grader/instructor/grading/stored_runs.hpp"
#include "grader/report/command_text.hpp"

namespace cugrade {
namespace {

struct TaskOptions {
    std::string folder;
    std::string index;
    size_t cores = 1;
};

// Slurm may start it again from the top, or kill it at any point.
int perform_task(const TaskOptions& options) {
    const TaskFiles files{options.folder, options.index};
    const Job job = read_job(files.job());
    const GradingRun grading(job.settings, job.exercises());
    require_confinement(grading);
    const LocalGpus gpus = find_gpus(grading);
    judge_here(grading, unsettled(grading, job.answers, name_if_any(gpus.model)), gpus, options.cores);
    write_file(files.done(), "");
    return kNothingFailed;
}

}  // namespace

std::string job_script(const fs::path& folder) {
    return fmt::format(
        "#!/usr/bin/env bash\nexec {} \"$SLURM_ARRAY_TASK_ID\" --cores \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
        typed_line({support_folder() / "cugrade-instructor", "slurm-task", folder}));
}

void add_slurm_task(CommandLine& line) {
    Subcommand& command = line.add("slurm-task", "");
    TaskOptions& options = command.performs(perform_task);
    command.text("FOLDER", options.folder, "The array's folder", Presence::Required);
    command.text("INDEX", options.index, "The task's index", Presence::Required);
    command.number(
        "--cores", [&options](uint64_t cores) { options.cores = std::max<uint64_t>(cores, 1); }, "Files at once");
}

}  // namespace cugrade
