// One student's part of the history: what their overrides were made for, and how their marks have changed.
#pragma once

#include "grader/instructor/marks/history.hpp"

namespace cugrade {

std::string override_key(const std::string& student, const Override& entry);  // Changes with its value and reason.

// Ask it first, and record this run's marks last.
struct StudentHistory {
    History& history;
    PastStudent& past;
    const Student& student;
    const Policy& policy;
    const OverrideList& overrides;
    int regrade = 0;                           // The number that this run's changes get.
    std::map<std::string, std::string> holds;  // This run's, as PastStudent::holds.

    // For the overrides whose work or maximum has changed since they were added.
    std::vector<Assumption> assumptions_about_overrides();
    // If a confirmation was made for another hold, `message` gets a sentence about that.
    bool is_confirmed(const std::string& hold_digest, const std::string& part, std::string& message);

    // With keep_higher, the earlier submission that earned the most.
    std::optional<PastSubmission> submission_to_keep() const;

    // `now` has the judging's part of the fields. `judges_cause` explains another result from the same inputs.
    void record_part(size_t part, const Mark& mark, PastMark now, const std::string& judges_cause);
    // `earned` is from add_up.
    void record_total(const StudentMarks& marked, double late_percent, std::optional<double> earned);
};

// Lists those who were in the last run and are not in this. Their best marks stay, in case they come back.
void record_departures(History& history, const std::vector<StudentMarks>& students, int regrade);

}  // namespace cugrade
