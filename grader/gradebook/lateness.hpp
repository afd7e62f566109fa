// Who was late, and what it costs.
#pragma once

#include "grader/intake/intake.hpp"
#include "grader/policy/policy.hpp"

namespace cugrade {

struct Lateness {
    bool late = false;
    double percent = 0;  // Of the points earned.
    std::string note;    // For the student.
};

// One for each student. Adds notices of lateness that has no time, and of extensions that match no one or
// only some of a group.
std::vector<Lateness> lateness_of(const std::vector<Student>& students, const Policy& policy,
                                  std::vector<Notice>& notices);

}  // namespace cugrade
