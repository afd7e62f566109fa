#include "grader/instructor/grading/prepared_exercise.hpp"

#include <algorithm>

namespace cugrade {

PreparedExercise prepare_exercise(const AssignedExercise& assigned, uint64_t seed, BackendChoice backend) {
    Spec spec = assigned.spec;
    // One process runs all the cases, and could print in a later case what it saw in a hidden one. So the hidden cases
    // come last, apart from the timed case, which has to be last.
    const auto timed = std::ranges::find(spec.cases, Part::Timing, &CaseSpec::part);
    std::set<size_t> hidden;
    for (size_t index = 0; index < assigned.hidden_cases.size(); ++index)
        hidden.insert(timed - spec.cases.begin() + index);
    spec.cases.insert(timed, assigned.hidden_cases.begin(), assigned.hidden_cases.end());
    return {assigned.exercise, make_context(assigned.exercise, std::move(spec), seed, backend), seed, hidden};
}

}  // namespace cugrade
