#include "grader/student/save_detector.hpp"

#include <utility>

#include "grader/judge/latest_result.hpp"

namespace cugrade {
namespace {

std::string digest_if_readable(const Exercise& exercise) {
    try {
        return answer_key(exercise);
    } catch (const std::exception&) {
        return "";  // The check says what is wrong, if it stays so.
    }
}

}  // namespace

SaveDetector::SaveDetector(const Exercise& exercise) : exercise_(&exercise), latest_(digest_if_readable(exercise)) {}

// A change that was undone at once counts too: a check may have read the file in between.
bool SaveDetector::look() {
    if (std::string now = digest_if_readable(*exercise_); now != latest_) {
        latest_ = std::move(now);
        looks_to_wait_ = latest_.empty() ? kLooksAtAbsence : 1;
        return false;
    }
    return looks_to_wait_ > 0 && --looks_to_wait_ == 0;
}

}  // namespace cugrade
