// nvcc moves the load of `x = a[i]; if (i < n) c[i] = x;` behind the test. The line information shows that: a load runs
// only after a branch that comes later in the source.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cugrade::ptx {

// `own_files` has the paths of the user's files as its keys. Text that is no valid PTX has no such load.
bool has_sunk_load(std::string_view text, const std::map<std::string, std::string>& own_files);

}  // namespace cugrade::ptx
