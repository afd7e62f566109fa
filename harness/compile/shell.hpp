// What a user's shell would do with a word or the name of a program.
#pragma once

#include <string>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

// The words, quoted so that bash or zsh hands them on unchanged. The line holds no control character.
std::string typed_line(const std::vector<std::string>& words);

// The first program of that name on PATH; empty if there is none.
fs::path program_on_path(const std::string& name);

}  // namespace cugrade
