// The student's commands `list`, `hint`, `watch` and `clangd`.
#pragma once

#include "grader/judge/judge.hpp"
#include "grader/report/report.hpp"

namespace cugrade {

// The state of each exercise, from what is remembered alone.
std::string text_listing(const Course& course, TextStyle style);
std::string json_listing(const Course& course);

// The hints that the student has seen, and one more, which from now on counts as seen.
std::string reveal_hint(const Course& course, const Exercise& exercise, TextStyle style);

// Once all the chosen exercises pass, it goes on to the rest of the course. Returns when the user stops it. Each check
// is a `cugrade check` of its own, so a newer save or Ctrl-C can end it at any point.
void watch_course(const Course& course, const std::vector<const Exercise*>& chosen, const JudgeSettings& settings);

struct EditorSupport {
    fs::path settings;    // What cugrade wrote.
    fs::path users_file;  // If not empty, this was in the way, and `settings` is only an example to copy from.
};

// Writes the course's .clangd, unless the user has written or changed one, or has a compile_flags.txt.
EditorSupport set_up_clangd(const Course& course, const Toolchain& toolchain);

}  // namespace cugrade
