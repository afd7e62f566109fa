// Whether an assumption holds a student's total back: it does if another reading would give another total.
#pragma once

#include <set>

#include "grader/instructor/marks/lateness.hpp"
#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

struct Hold {
    std::set<size_t> parts;  // The marks that are not sure, by their places in StudentMarks::marks.
    std::string message;     // One line: what to decide, and how.
    std::string digest;      // Stays the same for as long as the question and the student's files do.
};

// The mark that the student would have for that exercise with that file.
using MarkWithFile = std::function<Mark(size_t part, const HandedIn& file)>;

// `marked` has the marks of the assumed reading.
std::optional<Hold> hold_for(const Assumption& assumption, const StudentMarks& marked, const Policy& policy,
                             const Lateness& lateness, const MarkWithFile& mark_with);

}  // namespace cugrade
