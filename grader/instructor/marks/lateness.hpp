// Who was late, and what it costs.
#pragma once

#include "grader/instructor/policy/policy.hpp"
#include "grader/instructor/submissions/submissions.hpp"

namespace cugrade {

struct Lateness {
    bool late = false;
    double percent = 0;               // Of the points earned. Where the time is not sure, the least that it could be.
    std::string note;                 // For the student.
    std::optional<Instant> deadline;  // With their extension.
    std::vector<Assumption> assumptions;
};

constexpr Instant kFarFuture = INT64_MAX / 4;

double late_percent(Instant submitted_at, std::optional<Instant> deadline, const LatePenalty& rule);

// One for each student. Adds notices of extensions that match no one, and of late work where there is no penalty.
std::vector<Lateness> lateness_of(const std::vector<Student>& students, const Policy& policy,
                                  std::vector<Notice>& notices);

}  // namespace cugrade
