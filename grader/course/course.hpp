// A course is a folder with exercises/NN-id/ and, for instructors and self-learners, solutions/NN-id/.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

struct Exercise {
    std::string name;  // "02-vector-add"
    std::string id;    // "vector-add"
    std::optional<unsigned long> number;
    fs::path folder;
    fs::path solution_folder;

    fs::path spec() const { return folder / "spec.yaml"; }
    fs::path lesson() const { return folder / "README.md"; }
    fs::path kernel() const { return folder / "kernel.cu"; }
    fs::path serial() const { return folder / "serial.cpp"; }
    fs::path stub() const { return folder / ".stub.cu"; }        // kernel.cu as it was handed out.
    fs::path example() const { return folder / ".example.cu"; }  // The same in a handout, where it ships solved.
    fs::path reference() const { return solution_folder / "kernel.cu"; }
    fs::path tuned() const { return solution_folder / "tuned.cu"; }

    // Also for an earlier stub, and whatever its comments and layout. An exercise that ships solved has no stub.
    bool is_stub(const std::string& source) const;
};

// Beside .stub.cu, once that has been replaced: a student who never took up a fix still has an earlier stub. The file
// holds digests, so it gives nothing away.
constexpr const char* kEarlierStubs = ".earlier-stubs.yaml";

bool is_current_stub(const Exercise& exercise, const std::string& source);
void record_stub(const Exercise& exercise);  // Makes kernel.cu the stub.

class Course {
public:
    // With no folder, the nearest course at or above the working directory.
    explicit Course(const fs::path& folder);

    const fs::path& root() const { return root_; }
    const std::vector<Exercise>& exercises() const { return exercises_; }
    // By folder name, id or number. An unknown one is an Error that suggests the nearest.
    const Exercise& find(const std::string& wanted) const;
    // Each once, in the order given; all, for no ids.
    std::vector<const Exercise*> choose(const std::vector<std::string>& ids) const;

private:
    fs::path root_;
    std::vector<Exercise> exercises_;
};

// In a handout, this file says what the instructor's grading adds to `check`.
constexpr const char* kFinalGradingFile = ".final-grading.yaml";
// That text, for the end of a report; empty unless the course is a handout.
std::string final_grading_note(const Course& course);

}  // namespace cugrade
