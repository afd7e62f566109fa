#include <fmt/core.h>

#include "grader/cli/instructor/commands.hpp"
#include "grader/console/progress.hpp"
#include "grader/console/terminal.hpp"
#include "grader/instructor/handout/target_folder.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct HandoutOptions : Selection {
    std::string folder;
    std::string policy;
};

Handout with_progress(const Course& course, const Policy& policy) {
    const Progress progress("Compiling the reference kernels, and estimating their times", 1);
    return make_handout(course, policy, Compiler());
}

int hand_out(const HandoutOptions& options) {
    const Course course = teaching_course(options.course);
    const Policy policy = load_policy(options.policy, course, options.ids);
    refuse_to_leak(options.folder, course, options.policy);
    refuse_foreign_folder(options.folder);
    const Handout handout = with_progress(course, policy);
    const FolderChanges changes = update_folder(handout.files, options.folder);

    std::vector<std::string> lines = handout.remarks;
    for (const fs::path& file : changes.kept) lines.push_back("Kept, since someone has changed it: " + file.string());
    lines.push_back(fmt::format("{} holds {}: {} written, {} removed.", options.folder,
                                count_of(policy.exercises.size(), "exercise"), count_of(changes.written.size(), "file"),
                                changes.removed.size()));
    print(stdout, printable(join(lines, "\n")) + "\n");
    return kNothingFailed;
}

}  // namespace

void add_handout(CommandLine& line) {
    Subcommand& command = line.add("handout", "Write the repository that students get, or bring it up to date");
    HandoutOptions& options = command.performs(hand_out);
    command.text("DIR", options.folder, "Where to write it", Presence::Required);
    command.list("--exercise", options.ids, "An exercise to hand out; repeatable (default: the policy's, or all)");
    command.text("--policy", options.policy, "The assignment's policy. Its secrets stay out of the handout");
    add_course_option(command, options.course);
}

}  // namespace cugrade
