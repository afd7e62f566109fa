// The figures of the class's page.
#pragma once

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

struct Overview {
    std::vector<double> totals;  // Sorted, of those who handed in and have one.
    double mean = 0;
    double median = 0;
    size_t incomplete = 0;
};

Overview overview_of(const ClassMarks& marks);

// "pass", "slow", "fail", "flagged" or "none": the name of a mark's colour.
std::string_view outcome_of(const Mark& mark);

std::string distribution_html(const Overview& overview, double max_total);
// How the class did, its commonest mistakes, and its times against the reference.
std::string exercise_card_html(const ClassMarks& marks, size_t index);

}  // namespace cugrade
