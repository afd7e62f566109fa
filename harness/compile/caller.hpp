// The code that is compiled around a file that defines `solve`, to check its signature and to call it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/plan/case.hpp"

namespace cugrade {

// Up to the first line with this name, a caller is the same for any exercise and any student.
constexpr const char* kEndOfPreamble = "cugrade_pointers";

// The generated file's name, less its extension.
constexpr std::string_view kCallerName = "cugrade_caller";

// A whole translation unit, which includes the `sources` and defines cugrade_call_solve. `helpers` come before them.
std::string caller_source(const std::vector<std::string>& sources, const std::vector<Parameter>& parameters,
                          std::string_view helpers = "");

const char* built_in_name(ElementType type);  // Needs no header.
// const float* a, float* b, int n
std::string parameter_list(const std::vector<Parameter>& parameters);
// extern "C" void solve(const float* a, float* b, int n)
std::string expected_signature(const std::vector<Parameter>& parameters);

// What the compiler's or linker's errors in the generated code say about `solve`, as a sentence for its author.
std::string explain_solve_error(std::string_view errors, const std::vector<Parameter>& parameters);

// The line that seems to define the function, or 0.
int line_of_function(const std::string& text, const std::string& name);

}  // namespace cugrade
