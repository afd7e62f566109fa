// Whom each override is for.
#pragma once

#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/marks/overrides.hpp"

namespace cugrade {

// One student's overrides, of one exercise or of the total, in the file's order.
using Decisions = std::vector<const Override*>;

// Of several marks and excuses, the last holds. Null if there is none.
const Override* ruling_among(const Decisions& decisions);

class DecisionBook {
public:
    // Adds a notice for each override that has no effect, or gives way to another.
    DecisionBook(const std::vector<Override>& overrides, const std::vector<Student>& students, const History& history,
                 std::vector<Notice>& notices);

    // With no exercise, those of the total.
    Decisions of(const Student& student, const std::string& exercise) const;
    // Those that would change a mark, but name no one whom this run or an earlier one knows.
    const Decisions& for_no_one() const { return for_no_one_; }

private:
    void add(const Override& entry, const std::string& student, std::vector<Notice>& notices);

    std::map<std::pair<std::string, std::string>, Decisions> decisions_;  // By student and exercise.
    Decisions for_no_one_;
};

}  // namespace cugrade
