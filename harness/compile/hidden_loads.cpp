#include "harness/compile/hidden_loads.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/ptx/sunk_loads.hpp"

namespace cugrade {

bool may_have_hidden_a_load(const Compiled& compiled) {
    // nvcc's numbers for a variable that is never read. The next line quotes it.
    const std::vector<std::string> lines = split(compiled.warnings, '\n');
    for (size_t index = 0; index + 1 < lines.size(); ++index) {
        const bool is_unused = contains(lines[index], "#177-D") || contains(lines[index], "#550-D");
        if (is_unused && contains(after(lines[index + 1], "="), "[")) return true;
    }
    return std::ranges::any_of(compiled.modules, [](const Program& module) {
        return ptx::has_sunk_load(read_file(module.ptx), module.sources);
    });
}

}  // namespace cugrade
