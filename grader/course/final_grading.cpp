#include "grader/course/final_grading.hpp"

#include <fmt/core.h>

#include "grader/course/spec/field.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

std::string final_grading_file(const std::string& sentences) {
    return fmt::format("format: 1\nsays: |-\n  {}\n", replace_all(printable(sentences), "\n", "\n  "));
}

std::string final_grading_note(const Course& course) {
    const fs::path file = course.root() / kFinalGradingFile;
    if (!fs::exists(file)) return "";
    try {
        return printable(read_yaml(file).at("says").text()) + "\n";
    } catch (const Error& error) {
        return printable(fmt::format("What final grading adds cannot be shown: {}\n", error.what()));
    }
}

}  // namespace cugrade
