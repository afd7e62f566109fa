#include "grader/instructor/grading/paper.hpp"

#include <algorithm>

namespace cugrade {

Paper set_paper(const AssignedExercise& assigned, uint64_t seed) {
    Paper paper{.exercise = assigned.exercise, .spec = assigned.spec, .seed = seed};
    std::vector<CaseSpec>& cases = paper.spec.cases;
    // One process runs all the cases, and could print in a later one what it saw in a hidden one. So the hidden ones
    // come last, but for the timed case, which has to.
    const auto timed =
        std::find_if(cases.begin(), cases.end(), [](const CaseSpec& recipe) { return recipe.part == Part::Timing; });
    const auto first = static_cast<size_t>(timed - cases.begin());
    cases.insert(timed, assigned.hidden_cases.begin(), assigned.hidden_cases.end());
    for (size_t index = 0; index < assigned.hidden_cases.size(); ++index) paper.hidden.insert(first + index);
    paper.cases = make_cases(paper.spec, seed);
    return paper;
}

}  // namespace cugrade
