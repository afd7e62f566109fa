// The files with which an author shows that a timing threshold is fair: sensible variants of the reference, which
// must meet it, and slow mistakes, which must not.
#pragma once

#include "grader/course/course.hpp"

namespace cugrade {

struct TimedFile {
    std::string name;
    fs::path file;
    bool is_sensible = true;
};

// Writes the entries of the solution's variants.yaml into `scratch`.
std::vector<TimedFile> variant_files(const Exercise& exercise, const fs::path& scratch);

// From the solution's variants.yaml, tuned.cu and mistakes/. The variants are written into `scratch`.
std::vector<TimedFile> calibration_files(const Exercise& exercise, const fs::path& scratch);

}  // namespace cugrade
