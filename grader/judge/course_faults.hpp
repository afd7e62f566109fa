// Tells a fault in an exercise's headers, adapter or inputs from a student's mistake that only shows there. Pure.
// The reference kernel decides. A handout lacks its source, so there the record of verified files decides.
#pragma once

#include "grader/judge/diagnose.hpp"

namespace cugrade {

// Which of the exercise's own files to simulate, if any could show that the errors are not the student's.
std::optional<Subject> subject_to_compare(const JudgeContext& context, const Diagnosis& of_student);

// Says what is wrong with the exercise. Empty if the errors are the student's.
std::string find_course_fault(const JudgeContext& context, const CurrentRuns& runs, const Diagnosis& of_student);

}  // namespace cugrade
