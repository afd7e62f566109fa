// The instructor's own Canvas gradebook or Moodle grading worksheet, and where things are in it.
#pragma once

#include "grader/instructor/policy/policy.hpp"
#include "grader/instructor/submissions/csv.hpp"

namespace cugrade {

enum class Platform : uint8_t { Canvas, Moodle };

struct WorksheetRow {
    size_t index = 0;   // Among the CSV's rows.
    std::string label;  // For messages.
    // By the keys of Student::identities, the surest first.
    std::vector<std::pair<std::string, std::string>> identities;
    double maximum = 0;
    bool locked = false;
    std::string name;  // Moodle's word for a participant, which is all that blind marking leaves, and their name.
};

struct Worksheet {
    Platform platform = Platform::Canvas;
    Csv csv;
    size_t header = 0;
    size_t identity_columns = 0;  // Canvas: so many come before the assignments.
    size_t grade_column = 0;

    std::optional<size_t> feedback_column;
    std::vector<WorksheetRow> students;
};

// Reads policy.gradebook. Throws if it is neither, or if it is not clear which column to fill in.
Worksheet read_worksheet(const Policy& policy);

}  // namespace cugrade
