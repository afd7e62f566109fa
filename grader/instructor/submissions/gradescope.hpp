// Gradescope's export: a folder for each submission, and one file that says whose each is.
#pragma once

#include "grader/instructor/submissions/upload.hpp"

namespace cugrade {

constexpr std::string_view kGradescopeMetadata = "submission_metadata.yml";

// Takes the metadata, and the entries that it names, out of the list. Nothing if it is not there.
std::vector<Upload> take_gradescope_uploads(std::vector<fs::path>& entries, std::vector<Notice>& notices);

}  // namespace cugrade
