// The commands for authors and instructors, and the processes that `grade` starts. `cugrade` hands over to it.
#include "grader/cli/instructor/commands.hpp"
#include "grader/instructor/grading/commands.hpp"
#include "grader/instructor/platforms/autograder.hpp"

int main(int count, char** words) {
    using namespace cugrade;
    CommandLine line;
    add_author_commands(line);
    add_calibrate(line);
    add_handout(line);
    add_grade(line);
    add_autograder(line);
    add_step(line);
    add_slurm_task(line);
    return line.perform(count, words);
}
