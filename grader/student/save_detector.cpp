#include "grader/student/save_detector.hpp"

#include "grader/judge/latest_result.hpp"

namespace cugrade {

std::string SaveDetector::digest() const {
    try {
        return answer_key(*exercise_);
    } catch (const std::exception&) {
        return "";  // The check says what is wrong, if it stays so.
    }
}

// A change that was undone at once counts too: a check may have read the file in between.
bool SaveDetector::look() {
    if (const std::string now = digest(); now != latest_) {
        latest_ = now;
        looks_to_wait_ = latest_.empty() ? kLooksAtAbsence : 1;
        return false;
    }
    return looks_to_wait_ > 0 && --looks_to_wait_ == 0;
}

}  // namespace cugrade
