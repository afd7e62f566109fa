// Command lines for the user to type or paste.
#pragma once

#include "harness/compile/shell.hpp"

namespace cugrade {

// A program as it has to be spelt in the working directory: by its name if PATH leads there, else by a short path.
std::string typed_program(const fs::path& program);

// By the link through which it was started, if any.
fs::path this_program();

// `cugrade WORDS...`, with --course if the working directory does not lead to that course.
std::string typed_command(std::vector<std::string> words, const fs::path& course = {});

}  // namespace cugrade
