// What a known answer should get, as its first line says: `// expect: KIND|KIND`, `warning KIND`, `correct`
// or `efficient`.
#pragma once

#include <set>
#include <string>

#include "grader/course/spec/kinds.hpp"
#include "harness/base/files.hpp"

namespace cugrade {

struct Label {
    std::string text;
    bool is_warning = false;
    std::set<Kind> kinds;        // None for right code.
    std::set<int> marked_lines;  // Those that end in `// <-`.

    bool is_efficient() const { return text == "efficient"; }  // Right, and it keeps the efficiency point.
    bool is_slow() const;                                      // Right, but a threshold is missed.
    bool is_right() const { return kinds.empty() || is_warning || is_slow(); }
    // A finding from inside a kernel has to be at a marked line, if there is any.
    bool fits(Kind kind, Severity severity, int line) const;
};

// Throws an Error that says how to write one.
Label read_label(const fs::path& file);

// The .cu files in a solution's mistakes/, by name.
std::set<fs::path> mistakes_in(const fs::path& solution_folder);

}  // namespace cugrade
