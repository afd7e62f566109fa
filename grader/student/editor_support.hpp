// Tells clangd how to read the course's CUDA files with this machine's toolkit.
#pragma once

#include "grader/course/course.hpp"
#include "harness/compile/compiler.hpp"

namespace cugrade {

struct EditorSupport {
    fs::path settings;    // What cugrade wrote.
    fs::path users_file;  // If not empty, this was in the way, and `settings` is only an example to copy from.
};

// Writes the course's .clangd, unless the user has written or changed one, or has a compile_flags.txt.
EditorSupport set_up_clangd(const Course& course, const Toolchain& toolchain);

}  // namespace cugrade
