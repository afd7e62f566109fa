// Compares a result with what the author expects of that file. These functions run nothing.
#pragma once

#include "grader/course/label.hpp"
#include "grader/judge/result.hpp"

namespace cugrade {

enum class CheckStatus : uint8_t {
    Ok,
    Open,    // It could not be shown here, or is only advice.
    Broken,  // The author has to change something.
};

struct CourseCheck {
    CheckStatus status = CheckStatus::Ok;
    std::string message;                   // What was seen and, unless it is ok, what to change.
    std::optional<ExerciseResult> result;  // If a file was judged.
    std::string subject;                   // "spec", "stub", "reference", "mistakes/no-guard.cu"
};

// The reference kernel, or tuned.cu.
CourseCheck check_solution(const ExerciseResult& result);
// The same, or a variant of the reference, in a timed exercise. `result` is from the simulator alone, since a measured
// time can save an efficiency point that students with no GPU would lose.
CourseCheck check_solution_without_gpu(const ExerciseResult& result, const Spec& spec);
// `result` is of the stub's code, judged as if a student had touched it.
// A stub that earns too much is not recorded. If it already is, students may have it, and the check is only open.
CourseCheck check_stub(const ExerciseResult& result, bool must_compile, bool is_being_recorded);
CourseCheck check_mistake(const Label& label, const ExerciseResult& result);

}  // namespace cugrade
