#include "grader/instructor/submissions/solve_shape.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace cugrade {

SolveShape::SolveShape(std::string_view source) : has_solve_(contains(source, "solve")) {
    constexpr std::string_view kStart = "void solve";
    if (contains(after(source, kStart), kStart)) return;
    const std::string_view rest = trim(after(source, kStart));
    const std::string_view list = before(rest, ")");
    // A comment, a macro or a template may hold commas of its own.
    if (!list.starts_with('(') || list.find_first_of("(/<#", 1) != std::string_view::npos || !contains(list, ","))
        return;
    parameters_ = std::count(list.begin(), list.end(), ',') + 1;
}

bool SolveShape::could_be(const SolveShape& stub) const {
    if (!stub.has_solve_) return true;
    return has_solve_ && (parameters_ == 0 || stub.parameters_ == 0 || parameters_ == stub.parameters_);
}

}  // namespace cugrade
