// What the page's script draws from, as JSON text. page/run.js reads it.
#pragma once

#include "grader/student/pictures/replay.hpp"

namespace cugrade {

// The sources, and a few traced runs: the leading finding's case, a race's, and one that makes a good picture.
std::string page_pictures(const Replayer& replayer, const ExerciseResult& result);

// An exercise's `pictures`, or why there are none, with what the JSON report does not say of its result.
std::string page_entry(const ExerciseResult& result, std::string_view pictures, const std::string& problem);

}  // namespace cugrade
