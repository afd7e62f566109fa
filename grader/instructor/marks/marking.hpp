// The steps of mark_class. Each check_* function finds assumptions of one sort, and gives them to `assume`.
#pragma once

#include "grader/instructor/marks/gradebook.hpp"
#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/marks/lateness.hpp"

namespace cugrade {

// As much of a file's result as the marks and the history need.
struct JudgedPart {
    Mark mark;         // Before keep_higher and overrides.
    double share = 0;  // Of the exercise's points.
    std::string cause;
    MarkInputs inputs;
};

struct StudentMarking {
    ClassMarks& class_marks;
    History& history;
    StudentMarks& marked;  // It has the marks of the assumed reading until all checks are done.
    Lateness lateness;
    OverrideList overrides;
    const Student& student = marked.student;
    const Policy& policy = class_marks.policy;
    PastStudent& past = history.students[student.id];
    std::vector<JudgedPart> judged;
    std::set<size_t> unsure;                          // The parts whose marks are held too.
    std::vector<Notice> holds;                        // With no student if many students have the same hold.
    std::map<std::string, std::string> hold_digests;  // As PastStudent::holds, for this run.
};

constexpr const char* kGradeAllDownloads = "Put all the downloads into one folder, and grade that.";

// The mark that the student would have with that file.
Mark mark_with_file(const StudentMarking& marking, size_t part, const HandedIn& file);

// Holds the total if another reading would change it, unless an override has decided.
void assume(StudentMarking& marking, const Assumption& assumption);
void assume_of_total(StudentMarking& marking, Assumption assumption);  // The marks of the parts are sure.

// Gives each student their overrides, and adds a notice for each that has no effect. Returns an assumption for each
// that would change a mark, but names no one whom this run or an earlier one knows.
std::vector<Assumption> assign_overrides(const std::vector<Override>& overrides, const std::vector<Student>& students,
                                         const History& history, std::vector<OverrideList>& by_student,
                                         std::vector<Notice>& notices);
// Those that contradict each other, and those whose work or maximum has changed since they were added.
void check_overrides(StudentMarking& marking);

// Work that is absent, older than an earlier run's, or changed under the same time. Also records the work.
void check_earlier_work(StudentMarking& marking);
// Of the student's own file, also where a replacement is graded. For a manual part, of their documents.
std::string digest_of_own_work(const StudentMarking& marking, size_t part);
// With keep_higher, the earlier submission that earned the most; its share is 0 if there is none.
PastSubmission submission_to_keep(const StudentMarking& marking);

// If a total of that share would replace a mark that a person entered.
void check_gradebook_cell(StudentMarking& marking, const Gradebook& gradebook, double share);

// Notes the marks that a person has typed into grades.csv. Returns that file's bytes, unless cugrade wrote them.
std::string read_edited_grades(History& history, const Policy& policy, const fs::path& folder);
void check_typed_marks(StudentMarking& marking, const StudentMarks& trial);
// Puts the new grades.csv into the history, and keeps a copy of the `edited` one.
void record_grades(ClassMarks& marks, const std::string& edited, History& history, const fs::path& folder);

std::string digest_of_files(const Student& student);  // Those that are graded.
// Puts the final marks into the history, and lists those that have changed.
void record_marks(StudentMarking& marking, std::optional<double> earned);  // `earned` is from add_up.
// If an exercise is timed, gives each student the alias that the history has for them or their group, or draws one.
void give_aliases(History& history, ClassMarks& marks);
// Lists those who were in the last run and are not in this. Their best marks stay, in case they come back.
void record_departures(History& history, const std::vector<StudentMarks>& students);

}  // namespace cugrade
