// Who handed in which answer. Students who handed in the same file share one, which runs once.
#pragma once

#include <memory>
#include <mutex>
#include "grader/instructor/grading/grading_run.hpp"
#include "grader/instructor/grading/published_keys.hpp"
#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

class SubmissionIndex {
public:
    // Gives each distinct file its lasting copy.
    SubmissionIndex(const GradingRun& grading, const std::vector<Student>& students);

    // Those that have to run.
    std::vector<Answer> answers() const;

    // Call it once the answers have run. Safe in several threads.
    FileResult result_for(const Student& student, const Exercise& exercise, const HandedIn& file) const;

    // Call it once the marks are out. Later causes of change are relative to this run.
    void record_as_published() const;

private:
    struct Entry {
        Answer answer;
        std::unique_ptr<FileResult> known_result;  // For a file that need not run. Most files have none.
        std::string student;                       // Empty for the file of another reading.
    };

    Entry entry_for(const PreparedExercise& prepared, const HandedIn& handed_in) const;
    FileResult result_of_entry(const Entry& entry) const;
    PublishedKey published_key_of(const PreparedExercise& prepared, const Answer& answer) const;
    fs::path published_keys_of(const PreparedExercise& prepared) const;

    const GradingRun& grading_;
    std::map<std::pair<std::string, std::string>, Entry> entries_;  // By exercise name and the staged file.
    std::map<std::string, PublishedKeys> published_;                // By exercise name.
    mutable std::mutex mutex_;
    mutable std::map<std::string, FileResult> results_;  // By key. Reading runs is most of a regrade's work.
};

}  // namespace cugrade
