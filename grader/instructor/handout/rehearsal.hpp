// Where a student's file fails, cugrade tries the reference kernel, to tell a fault in the exercise's adapter, headers
// or inputs from the student's own. A handout or an autograder has no source of that kernel, so it is tried beforehand.
#pragma once

#include "grader/course/course.hpp"
#include "grader/course/spec/spec.hpp"

namespace cugrade {

// Throws a CourseError if the exercise has such files, and the reference kernel fails one of the spec's small cases.
void rehearse_materials(const Exercise& exercise, const Spec& spec, uint64_t seed);

}  // namespace cugrade
