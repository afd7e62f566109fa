// Holds a result to what the author meant it to be. These run nothing.
#pragma once

#include "grader/course/label.hpp"
#include "grader/instructor/author/proof.hpp"

namespace cugrade {

// The reference kernel, or tuned.cu.
Claim solution_claim(const std::string& subject, const ExerciseResult& result);
// `result` is of the stub's code, judged as if a student had touched it.
// A stub that earns too much is not recorded. If it already is, students may have it, and the claim is only open.
Claim stub_claim(const ExerciseResult& result, bool must_compile, bool is_being_recorded);
Claim mistake_claim(const std::string& subject, const Label& label, const ExerciseResult& result);

}  // namespace cugrade
