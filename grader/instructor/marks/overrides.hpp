// The instructor's own decisions, from a CSV file that cugrade only reads. docs/policy.md describes it.
#pragma once

#include "grader/instructor/policy/policy.hpp"
#include "grader/instructor/submissions/intake.hpp"

namespace cugrade {

struct Override {
    enum class Action : uint8_t { Mark, Points, Excused, File, Time, Confirm, Comment };  // Stored as numbers.

    std::string place;     // FILE:LINE
    std::string who;       // Any name of a student, or a group's.
    std::string exercise;  // Its id, or a manual part's name; empty for the whole assignment.
    Action action = Action::Mark;
    std::string value;  // As it is written.
    double points = 0;
    fs::path file;  // Empty if `value` names something that the student handed in.
    WrittenTime time;
    std::string reason;
    bool applies = true;  // Not if it is for what this run does not grade.
    // By student and exercise id, the hash of the file that it has replaced; empty if they had none.
    std::map<std::pair<std::string, std::string>, std::string> replaced;

    // Whether it takes the place of what was earned.
    bool is_ruling() const { return action == Action::Mark || action == Action::Excused; }
};

constexpr const char* kMarkingSheet = "marking-sheet.csv";

// Of the marking sheet in the output folder, then of policy.overrides. Throws an Error that starts with FILE:LINE:.
std::vector<Override> load_overrides(const Policy& policy, const Course& course, const fs::path& out_folder);

}  // namespace cugrade
