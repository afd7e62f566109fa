// A class whose results are given, so that marking and publishing can be tested without a compiler.
//
// Its course has the exercises `add` and `copy`, each of 10 points: 5 for correctness, 3 for boundaries, 2 for timing.
#pragma once

#include "grader/instructor/marks/publish.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "harness/sandbox/scratch.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {

ExerciseResult passed(double ratio = 1.1);  // 10 points.
ExerciseResult untimed();                   // 8, and 2 unmeasured.
ExerciseResult estimated(double ratio);     // The same, with an estimate. The reference has 100 µs, tuned.cu 50 µs.
ExerciseResult failed(double score, Kind kind = Kind::OutOfBounds);
ExerciseResult unjudged();
Assumption unsure_file(const std::string& exercise);

class FakeClass {
public:
    FakeClass();

    fs::path path(const std::string& name) const { return folder_.path() / name; }
    fs::path out(const std::string& name = "") const { return path("out") / name; }
    void write(const std::string& name, std::string_view text) const { write_file(path(name), text); }

    void set_policy(const std::string& keys);     // All but `format`.
    void set_overrides(const std::string& rows);  // All but the header.
    void set_gradebook(const std::string& text);
    Policy policy() const;

    Student& student(const std::string& id) { return students.try_emplace(id, Student{.id = id}).first->second; }
    // With no source, one that is this student's alone.
    void hand_in(const std::string& id, const std::string& exercise, const ExerciseResult& result,
                 std::string source = "");
    HandedIn other_file(const std::string& name, const ExerciseResult& result);  // For another reading.
    void hand_in_both(const std::string& id, const ExerciseResult& add, const ExerciseResult& copy);

    // As `cugrade grade` does it. Returns the summary.
    std::string grade();
    void mark();  // As far as a run gets that is killed before it publishes.

    // Of grades.csv.
    std::string cell(const std::string& id, const std::string& column) const;
    // "STUDENT, EXERCISE: MESSAGE" for each of that kind, a line each.
    std::string notices(const std::string& kind) const;
    std::string holds() const;  // Likewise, for each that holds a total back.
    std::string feedback(const std::string& id) const { return read_file(out("feedback/" + id + ".html")); }

    std::map<std::string, Student> students;
    std::vector<Notice> submission_notices;
    std::vector<std::string> only;
    std::map<std::string, FileResult> file_results;  // By the source's text.
    ClassMarks marks;

private:
    LockedFolder folder_;
    bool has_policy_ = false;
    fs::path overrides_;
    fs::path gradebook_;
};

// The text of the Error that it throws, or else "".
std::string error_of(const std::function<void()>& action);

}  // namespace cugrade
