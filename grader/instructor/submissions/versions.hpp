// A student's work as it once was, or as it is elsewhere than where it is graded from. Each becomes another reading.
#pragma once

#include "grader/instructor/submissions/choice.hpp"

namespace cugrade {

struct WorkVersion {
    enum class Kind : uint8_t {
        Branch,
        LateCommit,
        Uncommitted,
        EarlierAttempt,
        Unread,  // Some branches could not be read.
    };

    Kind kind = Kind::Branch;
    Reading reading;  // With no files.
    Choice choice;
};

// Adds an open choice for each version that has work which `choice` lacks.
void add_versions(std::vector<WorkVersion> versions, const IntakeSettings& settings, Choice& choice);

}  // namespace cugrade
