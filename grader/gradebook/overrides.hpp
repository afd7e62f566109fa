// The instructor's own decisions, from a CSV file that cugrade only reads. docs/policy.md describes it.
#pragma once

#include "grader/intake/intake.hpp"
#include "grader/policy/policy.hpp"

namespace cugrade {

struct Override {
    enum class Action : uint8_t { Mark, Points, Excused, File };

    std::string place;     // FILE:LINE
    std::string who;       // Any name of a student, or a group's.
    std::string exercise;  // Its id; empty for the whole assignment.
    Action action = Action::Mark;
    std::string value;  // As it is written.
    double points = 0;
    fs::path file;
    std::string reason;
    bool applies = true;  // Not if it is for what this run does not grade.
    // By student id, the hash of what they handed in where `file` now stands; empty if they had nothing.
    std::map<std::string, std::string> replaced;

    // Whether it takes the place of what was earned.
    bool is_ruling() const { return action == Action::Mark || action == Action::Excused; }
};

// Of policy.overrides; none if that is empty. Throws an Error that starts with FILE:LINE:.
std::vector<Override> load_overrides(const Policy& policy, const Course& course);

// Call it between take_in and the judging. It puts each replacement file among its student's `files`, as a copy under
// `staging`/.replaced with their headers beside it.
void use_replacements(std::vector<Override>& overrides, Intake& intake, const fs::path& staging);

}  // namespace cugrade
