// One student's part of the history: what earlier runs gave them, and what their overrides were made for.
#pragma once

#include "grader/instructor/marks/decisions.hpp"
#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/marks/holds.hpp"

namespace cugrade {

// Ask it first, and record this run's marks last.
class StudentHistory {
public:
    StudentHistory(History& history, const Student& student, const Policy& policy, const DecisionBook& book,
                   int regrade);

    const std::map<std::string, PastMark>& marks() const { return marks_; }
    const std::set<double>& gradebook_shares() const { return history_.gradebook_shares[student_.id]; }

    // An override is for the files, and a confirmation for the questions, of the last run before it was added: that
    // is the report which the instructor was reading.
    std::vector<Assumption> doubts_about_overrides();
    // If a confirmation was made for another question, `message` gets a sentence about that.
    bool is_confirmed(const Hold& hold, const std::string& exercise, std::string& message);

    // With keep_higher, the most that an earlier submission earned.
    double total_to_keep() const;
    std::vector<Assumption> doubts_about_kept_total() const;

    void record_part(size_t part, const Mark& mark, PastMark now, bool is_sure, const std::string& judges_cause);
    // `earned` is from add_up.
    void record_total(const StudentMarks& marked, double late_percent, std::optional<double> earned,
                      std::optional<double> share_in_gradebook);

private:
    std::string handed_in_digest(size_t part) const;
    std::string work_digest() const;
    std::vector<PastSubmission> earlier_submissions() const;
    std::map<std::string, std::string>& made_for(const Override& entry);
    void record(const std::string& part, PastMark now, const std::string& judges_cause = "", bool is_kept = false);

    History& history_;
    std::map<std::string, PastMark>& marks_;
    const Student& student_;
    const Policy& policy_;
    const DecisionBook& book_;
    const int regrade_;
    std::map<std::string, std::string> questions_;  // This run's, as History::questions.
};

// Lists those who were in the last run and are not in this. Their best marks stay, in case they come back.
void record_departures(History& history, const std::vector<StudentMarks>& students, int regrade);

}  // namespace cugrade
