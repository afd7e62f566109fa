// Reads one group's uploads, a clone at the commit that counts, and chooses their files.
#pragma once

#include "grader/instructor/submissions/choice.hpp"
#include "grader/instructor/submissions/groups.hpp"

namespace cugrade {

// Also gives the members the commit and the time of the work that is chosen.
Choice read_work(StudentGroup& group, const SubmissionSettings& settings, const ExerciseMatcher& matcher,
                 const Refusals& refusals);

// The work as it once was, or as it is elsewhere than where it is graded from.
struct WorkVersion {
    // A file that several versions have is told of once, under the first of these.
    enum class Kind : uint8_t {
        LastCommit,  // Of a clone whose files are graded as they lie.
        Branch,
        LateCommit,
        Uncommitted,
        Removed,  // An earlier commit or a stash, for the exercises that now have no work.
        EarlierAttempt,
        EarlierUpload,  // What had been handed in at some time. More came later.
        Unread,         // Some branches could not be read.
    };

    Kind kind = Kind::Branch;
    Reading reading;  // With no files.
    Choice choice;
};

// Adds an open choice for each version that has work which `choice` lacks, or has it at an earlier time.
void add_versions(std::vector<WorkVersion> versions, const SubmissionSettings& settings, Choice& choice);

}  // namespace cugrade
