#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "grader/cli/commands.hpp"
#include "grader/console/terminal.hpp"
#include "grader/student/classroom50.hpp"

namespace cugrade {
namespace {

// Grading a class is a program of its own, so that students need neither build it nor have its libraries.
int hand_over_to_classroom(char** words) {
    const fs::path program = support_folder() / "cugrade-instructor";
    ::execv(program.c_str(), words);
    complain(errno == ENOENT ? "this cugrade was built for students alone. For `" + std::string(words[1]) +
                                   "`, run `make build` in cugrade's own repository."
                             : "cannot start " + program.string() + ": " + std::strerror(errno));
    return kCouldNotJudge;
}

}  // namespace
}  // namespace cugrade

int main(int count, char** words) {
    using namespace cugrade;
    const std::string_view command = count > 1 ? words[1] : "";
    if (command == "grade" || command.starts_with("autograder")) return hand_over_to_classroom(words);
    CommandLine line;
    add_check(line);
    add_student_commands(line);
    add_debug(line);
    add_run(line);
    add_author_commands(line);
    add_calibrate(line);
    add_handout(line);
    line.add("grade", "Grade a class");
    line.add("autograder", "Write the autograder for Gradescope or Classroom 50");
    add_classroom50(line);
    return line.perform(count, words);
}
