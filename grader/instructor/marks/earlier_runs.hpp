// What a run must not undo of the earlier runs into the same folder.
#pragma once

#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/marks/lateness.hpp"

namespace cugrade {

constexpr const char* kGradeAllDownloads = "Put all the downloads into one folder, and grade that.";

// Throws if the folder holds the marks of another assignment, which this run would replace.
void refuse_other_assignment(const History& history, const Policy& policy, const fs::path& folder);

// An id from Canvas or Moodle is a name and a number, and a student whose name changes keeps the number.
void follow_new_names(History& history, const std::vector<Student>& students);

// Adds the students and the documents that an earlier run had and these submissions lack, so that they hold a total
// and are not forgotten. A new override `confirm` lets a student go.
void add_absent_work(const Policy& policy, const std::vector<Override>& overrides, const fs::path& folder,
                     Submissions& submitted);

// Of the student's own file, also where a replacement is graded. For a manual part, of their documents.
std::string digest_of_own_work(const Student& student, const Policy& policy, size_t part,
                               const OverrideList& overrides);

// Finds work that is absent, older than an earlier run's, or changed under the same time. Records the work in `past`.
std::vector<Assumption> compare_with_earlier_work(const StudentMarks& marked, const Policy& policy,
                                                  const OverrideList& overrides, const Lateness& lateness,
                                                  PastStudent& past);

// Notes the marks that a person has typed into grades.csv. Returns that file's bytes, unless cugrade wrote them.
std::string read_edited_grades(History& history, const Policy& policy, const fs::path& folder);
std::vector<Assumption> assumptions_about_typed_marks(const StudentMarks& marked, const Policy& policy,
                                                      const PastStudent& past);

}  // namespace cugrade
