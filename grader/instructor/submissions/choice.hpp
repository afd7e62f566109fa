// Chooses each exercise's file from what a student handed in, and records what that choice assumes.
#pragma once

#include "grader/instructor/submissions/answer.hpp"
#include "grader/instructor/submissions/claims.hpp"

namespace cugrade {

using Answers = std::map<std::string, ChosenFile>;  // By exercise id.

// A Reading whose files have not been staged yet.
struct OtherAnswers {
    Answers answers;
    Reading reading;
};

struct OpenChoice {
    Assumption assumption;
    std::vector<OtherAnswers> others;
};

struct ChosenDocument {
    std::string name;  // Of its file.
    std::string origin;
    std::optional<std::string> bytes;
};

struct Choice {
    Answers answers;
    std::vector<OpenChoice> open;
    std::vector<ChosenDocument> documents;
    std::vector<Notice> notices;  // With no student filled in.
};

Choice choose_files(const Bundle& bundle, const IntakeSettings& settings, const Claims& claims);

}  // namespace cugrade
