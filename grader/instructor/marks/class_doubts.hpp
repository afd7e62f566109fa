// The assumptions that show only beside the rest of the class, or beside the gradebook.
#pragma once

#include <set>

#include "grader/instructor/marks/decisions.hpp"
#include "grader/instructor/marks/gradebook_rows.hpp"

namespace cugrade {

// The ids of the exercises in which no one has work or an override.
std::vector<std::string> exercises_without_work(const ClassMarks& marks);

class ClassDoubts {
public:
    // Each student has the marks of the assumed reading.
    ClassDoubts(const ClassMarks& marks, const DecisionBook& book);

    std::vector<Assumption> about_marks(const StudentMarks& marked) const;

    // If their cell holds a mark that a person entered, and `total` would replace it. `known` has the shares of the
    // points that cugrade gave them or replaced before.
    std::optional<Assumption> about_cell(const Student& student, double total, const std::set<double>& known) const;
    std::optional<double> share_in_cell(const Student& student) const;

private:
    const Policy& policy_;
    std::vector<Assumption> of_everyone_;
    std::vector<std::string> usual_gpus_;  // For each exercise, the GPU that timed most of its files.
    std::optional<GradebookRows> rows_;
};

}  // namespace cugrade
