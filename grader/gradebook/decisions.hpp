// Whom each override is for.
#pragma once

#include "grader/gradebook/overrides.hpp"

namespace cugrade {

// One student's overrides, of one exercise or of the total, in the file's order.
using Decisions = std::vector<const Override*>;

Notice notice_of(const Override& entry, const std::string& student, std::string_view what);

class DecisionBook {
public:
    // Adds a notice for each override that is for no one, or gives way to another.
    DecisionBook(const std::vector<Override>& overrides, const std::vector<Student>& students,
                 std::vector<Notice>& notices);

    // With no exercise, those of the total.
    Decisions of(const Student& student, const std::string& exercise) const;

private:
    void add(const Override& entry, const std::string& student, std::vector<Notice>& notices);

    std::map<std::pair<std::string, std::string>, Decisions> decisions_;  // By student and exercise.
};

}  // namespace cugrade
