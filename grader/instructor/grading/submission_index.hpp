// Who handed in which answer. Students who handed in the same file share one, which runs once.
#pragma once

#include <mutex>

#include "grader/instructor/grading/attempts.hpp"
#include "grader/instructor/grading/published_keys.hpp"
#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

class SubmissionIndex {
public:
    // Gives each distinct file its lasting copy.
    SubmissionIndex(const GradingRun& grading, const std::vector<Student>& students);

    // Those that have to run.
    std::vector<Answer> answers() const;

    // Reads the evidence anew each time, so that memory does not grow with the class. Safe in several threads.
    FileResult assess(const Student& student, const Exercise& exercise, const HandedIn& file) const;

    // Call it once the marks are out. Later causes of change are relative to this run.
    void record_as_published() const;

private:
    struct Seat {
        Answer answer;
        bool runs = true;
        std::string student;  // Empty for the file of another reading.
    };

    Seat seat_for(const PreparedExercise& prepared, const HandedIn& handed_in) const;
    PublishedKey published_key_of(const PreparedExercise& prepared, const Answer& answer,
                                  const std::string& stamp) const;
    fs::path published_keys_of(const PreparedExercise& prepared) const;

    const GradingRun& grading_;
    const AttemptStore attempts_{grading_};
    std::map<std::pair<std::string, std::string>, Seat> seats_;  // By exercise name and the staged file.
    std::map<std::string, PublishedKeys> published_;             // By exercise name.
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::string> stamps_;  // By key, of the evidence that has been assessed.
};

}  // namespace cugrade
