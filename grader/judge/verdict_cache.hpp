// Remembers verdicts, so that checking a course in which nothing has changed runs nothing.
#pragma once

#include "grader/course/course.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

// Changes with the machine, its GPUs and their driver. It asks the driver nothing, since starting that is slow.
std::string machine_identity();

// `depends_on` has all that the verdict does, but for cugrade itself and the machine.
std::string verdict_key(std::vector<std::string> depends_on);

std::optional<ExerciseResult> find_verdict(const std::string& key);
void keep_verdict(const std::string& key, const ExerciseResult& result);

// Changes whenever the exercise's kernel.cu, a header of it, the spec or serial.cpp does. It needs no toolchain, and
// is the key of the latest verdict, whatever the settings were. Throws if kernel.cu is missing or blank.
std::string answer_key(const Exercise& exercise);

}  // namespace cugrade
