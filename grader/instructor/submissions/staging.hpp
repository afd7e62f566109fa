// The copies that are graded: STAGING/STUDENT/EXERCISE/kernel.cu and its headers. Beside those folders, `_other` has
// the files of other readings. What a person has to read is in STAGING/.documents/STUDENT, and is never removed.
#pragma once

#include "grader/instructor/submissions/choice.hpp"

namespace cugrade {

// A file that is already right is not touched, so that jobs of an earlier run can go on reading it.
// Names that start with a dot, at the top of the folder, are left to others.
class Staging {
public:
    // Throws an Error rather than write among the submissions, or clear a folder that it did not make.
    Staging(const fs::path& folder, const fs::path& submissions);

    // Gives the student the chosen files, documents and assumptions, and removes what else their folder holds.
    void stage(Student& student, const Choice& choice) const;
    void remove_all_but(const std::vector<Student>& students) const;

private:
    fs::path folder_;
};

}  // namespace cugrade
