// Whether a file could be an answer to an exercise, without compiling it.
#pragma once

#include <string_view>

namespace cugrade {

// The parameters of a file's `solve`, as its text shows them.
class SolveShape {
public:
    SolveShape() = default;
    explicit SolveShape(std::string_view source);

    // False only if the stub has a `solve`, and this file surely has none with as many parameters.
    bool could_be(const SolveShape& stub) const;

private:
    bool has_solve_ = false;
    size_t parameters_ = 0;  // 0 if the text does not tell, as where a macro holds them.
};

}  // namespace cugrade
