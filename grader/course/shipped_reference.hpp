// The reference kernel as a handout has it: compiled, with no line information. That obscures it; it is no secret.
#pragma once

#include <map>

#include "grader/course/exercise_files.hpp"

namespace cugrade {

// A handout or an autograder lacks the source of the exercise's answers, so it has their estimated times in this file.
constexpr const char* kShippedEstimates = ".estimates.yaml";

// Its files, by their paths in the exercise's folder.
std::map<fs::path, std::string> ship_reference(const Exercise& exercise, const Spec& spec, const Compiler& compiler);

struct ShippedReference {
    std::vector<Program> modules;  // Ready for that GPU. Empty if it cannot be used; `problem` then says why.
    std::string problem;
};

ShippedReference load_shipped_reference(const Exercise& exercise, const GpuInfo& gpu, const Compiler& compiler);

// Empty if there is none.
std::string shipped_reference_stamp(const Exercise& exercise);

}  // namespace cugrade
