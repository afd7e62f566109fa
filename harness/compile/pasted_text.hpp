// Code that was pasted from a web page, a PDF or a notebook brings characters and lines that nvcc refuses, with errors
// that do not name them. In comments and strings they do no harm, and are left alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/compile/tokens.hpp"
#include "harness/plan/finding.hpp"

namespace cugrade {

// An unusual space, an invisible character, or a notebook's line: it is clear what the code means without it.
bool is_ignorable(const Token& token);

// Takes those out of the source, and keeps every line's number. The warning names them, if there were any.
std::optional<Finding> clean_pasted_text(std::string& source, const std::string& file);

// A dash may stand for - or for --, so look-alikes are not replaced. If the source has any, this starts the compile
// error with their names and lines.
void explain_look_alikes(Finding& error, std::string_view source, const std::string& file);

}  // namespace cugrade
