// index.html, the instructor's view of a class. It reads well without its script, which only sorts and filters.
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

// It links to `files`, which lie in `folder` with it.
std::string class_page(const ClassMarks& marks, const std::vector<fs::path>& files, const fs::path& folder);

}  // namespace cugrade
