// Whose row of a gradebook it is. Names are never compared: two students may share one.
#pragma once

#include "grader/gradebook/marks.hpp"
#include "grader/gradebook/worksheet.hpp"

namespace cugrade {

class RowMatcher {
public:
    explicit RowMatcher(const std::vector<StudentMarks>& students);

    // By an identity of the same sort, or else by a student's id, which may be the name of their folder.
    const StudentMarks* match(const WorksheetRow& row) const;

private:
    std::multimap<std::pair<std::string, std::string>, const StudentMarks*> known_;  // By an identity's sort and value.
};

}  // namespace cugrade
