#include "grader/instructor/platforms/autograder.hpp"

#include <fmt/core.h>

#include "grader/console/common_options.hpp"
#include "grader/console/terminal.hpp"
#include "grader/instructor/platforms/gradescope.hpp"
#include "grader/instructor/platforms/packing.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

enum class Service : uint8_t { Unnamed, Gradescope, Classroom50 };

struct AutograderOptions : Selection {
    Service service = Service::Unnamed;
    std::string target;
    std::string policy;
    std::optional<uint64_t> minutes;
};

int make_autograder(const AutograderOptions& options) {
    constexpr uint64_t kDefaultMinutes = 10;
    constexpr uint64_t kMostMinutes = 40;
    if (options.service == Service::Unnamed || options.target.empty())
        throw Error("say which: cugrade autograder gradescope FILE.zip, or cugrade autograder classroom50 DIR");
    if (options.minutes && options.service != Service::Gradescope) throw Error("--minutes is for Gradescope alone.");
    const uint64_t minutes = options.minutes.value_or(kDefaultMinutes);
    if (minutes == 0 || minutes > kMostMinutes)
        throw Error(fmt::format("--minutes must be from 1 to {}, the most that Gradescope allows.", kMostMinutes));

    const Course course = teaching_course(options.course);
    const Policy policy = load_policy(options.policy, course, options.ids);
    const std::vector<std::string> lines = options.service == Service::Gradescope
                                               ? pack_for_gradescope(course, policy, minutes, options.target)
                                               : pack_for_classroom50(course, policy, options.target);
    print(stdout, printable(join(lines, "\n")) + "\n");
    return kNothingFailed;
}

int run_on_gradescope(const std::string& root) {
    grade_on_gradescope(fs::canonical(root));
    return kNothingFailed;
}

}  // namespace

void add_autograder(CommandLine& line) {
    Subcommand& making = line.add("autograder", "Write the autograder for Gradescope or Classroom 50");
    AutograderOptions& options = making.performs(make_autograder);
    making.choice("SERVICE", options.service,
                  {{"gradescope", Service::Gradescope}, {"classroom50", Service::Classroom50}}, "Where it will run");
    making.text("TARGET", options.target, "Gradescope's zip file, or Classroom 50's folder for the assignment");
    making.list("--exercise", options.ids, "An exercise to grade; repeatable (default: the policy's, or all)");
    making.text("--policy", options.policy, "The assignment's policy. Classroom 50 gets only its weights");
    add_course_option(making, options.course);
    making.number(
        "--minutes", [&options](uint64_t minutes) { options.minutes = minutes; },
        "The assignment's time limit on Gradescope (default: 10)");

    Subcommand& running = line.add("autograder-gradescope", "");
    running.text("ROOT", running.performs(run_on_gradescope), "/autograder", Presence::Required);
}

}  // namespace cugrade
