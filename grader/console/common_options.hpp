// The options that several commands share.
#pragma once

#include "grader/console/command_line.hpp"
#include "grader/judge/judge.hpp"

namespace cugrade {

struct Selection {
    std::vector<std::string> ids;  // All, if none.
    std::string course;
};

void add_course_option(Subcommand& command, std::string& course);
void add_selection(Subcommand& command, Selection& selection);
void add_one_exercise(Subcommand& command, std::string& id, std::string& course, Presence presence);
// `typed`, if given, gets the option's value.
void add_model_option(Subcommand& command, DeviceModel& model, std::string* typed = nullptr);
void add_judge_options(Subcommand& command, JudgeSettings& settings);
void add_text_or_json(Subcommand& command, bool& as_json);

// For the commands that only read a course: the one named, or else the nearest, or else the installed one.
Course teaching_course(const std::string& named);

}  // namespace cugrade
