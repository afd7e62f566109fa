// Reads what nvcc, its tools and the host compiler print.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/compile/file_names.hpp"
#include "harness/plan/program.hpp"

namespace cugrade {

struct Diagnostic {
    bool is_error = false;
    std::string headline;  // "f.cu(12): error: ..."
    std::string text;      // With its context, quoted source and notes, less any line about the generated caller.

    bool is_in_caller() const;
};

// In order, without repeats, summaries and ptxas's statistics.
std::vector<Diagnostic> parse_diagnostics(std::string_view log);
std::vector<Diagnostic> errors_in(std::string_view log);

// The errors outside the generated caller, as one compile-error.
Finding compile_error(std::string_view log, const FileNames& names);

// The warnings that point into the user's files.
std::string user_warnings(std::string_view log, const FileNames& names);

// From the statistics of `ptxas -v`.
std::map<std::string, KernelResources> kernel_resources(std::string_view log);

// The start of a tool's output, cut at a line end and safe to print.
std::string excerpt(std::string_view output);

// A toolkit may be installed without its libraries' headers, which is no fault of the code: makes that `unsupported`.
bool mark_missing_library(std::string_view log, Finding& finding);

}  // namespace cugrade
