// The words and tables of a profile. The terminal and the page lay out the same sections.
#pragma once

#include "grader/student/profile/profile.hpp"
#include "grader/student/profile/roofline.hpp"

namespace cugrade {

// A Bar is a number with a bar beside it.
enum class ColumnKind : uint8_t { Words, Number, Bar, Code };

struct ProfileColumn {
    std::string heading;
    ColumnKind kind = ColumnKind::Words;
};

struct ProfileRow {
    std::vector<std::string> cells;
    double bar = 0;        // From 0 to 1.
    std::string_view tag;  // Its class on the page.
    std::string tip;       // The page shows it under the pointer.
};

// Any of these texts may hold what a user wrote.
struct ProfileSection {
    std::string_view id;
    std::string title;
    std::vector<std::string> lead;  // Paragraphs before the table.
    std::optional<Roofline> roofline;
    std::vector<ProfileColumn> columns;
    std::vector<ProfileRow> rows;
    std::vector<std::string> notes;  // Paragraphs after the table.
};

// The summary is first, and the advice is last. With `whole_source`, lines that cost nothing are listed too.
std::vector<ProfileSection> profile_sections(const SpeedProfile& profile, bool whole_source);

// One for each file.
std::vector<ProfileSection> source_sections(const ExerciseResult& result, bool whole_source);
std::string source_line(const SourceLine& where);  // Empty if the file has gone.

std::string short_count(double count);  // 950, 4.2K, 17M
std::string percentage(double share);   // 42%, <1%

}  // namespace cugrade
