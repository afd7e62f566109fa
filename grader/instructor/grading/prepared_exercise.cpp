#include "grader/instructor/grading/prepared_exercise.hpp"

#include <algorithm>

namespace cugrade {

PreparedExercise prepare_exercise(const AssignedExercise& assigned, uint64_t seed) {
    PreparedExercise prepared{.exercise = assigned.exercise, .spec = assigned.spec, .seed = seed};
    std::vector<CaseSpec>& cases = prepared.spec.cases;
    // One process runs all the cases, and could print in a later one what it saw in a hidden one. So the hidden ones
    // come last, but for the timed case, which has to.
    const auto timed =
        std::find_if(cases.begin(), cases.end(), [](const CaseSpec& recipe) { return recipe.part == Part::Timing; });
    const auto first = static_cast<size_t>(timed - cases.begin());
    cases.insert(timed, assigned.hidden_cases.begin(), assigned.hidden_cases.end());
    for (size_t index = 0; index < assigned.hidden_cases.size(); ++index) prepared.hidden.insert(first + index);
    prepared.cases = make_cases(prepared.spec, seed);
    return prepared;
}

}  // namespace cugrade
