// How clangd can read CUDA files with this machine's toolkit.
#pragma once

#include "harness/compile/build_dir.hpp"

namespace cugrade {

// The text of a header that clangd has to include first.
std::string_view clangd_prelude();

// `prelude` is the file that holds that text.
Arguments clangd_options(const Toolchain& toolchain, const fs::path& prelude);

}  // namespace cugrade
