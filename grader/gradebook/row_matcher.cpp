#include "grader/gradebook/row_matcher.hpp"

#include <algorithm>

#include "grader/intake/unicode.hpp"

namespace cugrade {
namespace {

// The platform's own number always tells. An id may be a number of any sort, so there the student number does too.
bool is_someone_else(const Student& student, const WorksheetRow& row, bool by_id) {
    return std::any_of(row.identities.begin(), row.identities.end(), [&](const auto& identity) {
        const auto& [key, value] = identity;
        const bool tells = key == row.identities.front().first || (by_id && key == "sid");
        return tells && student.identities.contains(key) && comparable(student.identities.at(key)) != comparable(value);
    });
}

}  // namespace

RowMatcher::RowMatcher(const std::vector<StudentMarks>& students) {
    for (const StudentMarks& marked : students) {
        known_.emplace(std::pair("id", comparable(marked.student.id)), &marked);
        for (const auto& [key, value] : marked.student.identities)
            known_.emplace(std::pair(key == "roster" ? "id" : key, comparable(value)), &marked);
    }
}

const StudentMarks* RowMatcher::match(const WorksheetRow& row) const {
    for (const bool by_id : {false, true}) {
        for (const auto& [key, value] : row.identities) {
            const auto [first, last] = known_.equal_range({by_id ? "id" : key, comparable(value)});
            if (first == last || first->second != std::prev(last)->second) continue;
            if (!is_someone_else(first->second->student, row, by_id)) return first->second;
        }
    }
    return nullptr;
}

}  // namespace cugrade
