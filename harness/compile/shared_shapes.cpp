#include "harness/compile/shared_shapes.hpp"

#include <fmt/core.h>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct ArrayDeclaration {
    std::string_view symbol;
    std::vector<uint64_t> extents;  // Empty if the line does not end as "symbol[2][3];" does.
};

ArrayDeclaration array_declared_by(std::string_view line) {
    line = trim(line);
    if (!line.ends_with("];")) return {};
    line.remove_suffix(1);
    ArrayDeclaration array;
    while (line.ends_with(']')) {
        const size_t open = line.rfind('[');
        const int extent = open == std::string_view::npos ? 0 : leading_number(line.substr(open + 1));
        if (extent <= 0) return {};
        array.extents.insert(array.extents.begin(), extent);
        line = line.substr(0, open);
    }
    array.symbol = line.substr(line.find_last_of(" \t*") + 1);
    return array;
}

}  // namespace

SharedShapes::SharedShapes(std::string_view device_source) {
    constexpr std::string_view kMark = " __shared__ ";
    for (std::string_view rest = after(device_source, kMark); !rest.empty(); rest = after(rest, kMark)) {
        const std::string_view line = before(rest, "\n");
        const ArrayDeclaration array = array_declared_by(line);
        if (array.extents.size() > 1) shapes_.emplace(array.symbol, array.extents);
        rest.remove_prefix(line.size());
    }
}

void SharedShapes::restore_in(std::string& line) const {
    if (shapes_.empty() || !contains(line, ".shared .align ") || !contains(line, " .b8 ")) return;
    const ArrayDeclaration array = array_declared_by(line);
    const auto shape = shapes_.find(array.symbol);
    if (shape == shapes_.end() || array.extents.size() != 1) return;
    uint64_t bytes = array.extents[0];
    std::string subscripts;
    for (const uint64_t extent : shape->second) {
        if (bytes % extent != 0) return;
        bytes /= extent;
        subscripts += fmt::format("[{}]", extent);
    }
    line = fmt::format("{}{}[{}];", before(line, "["), subscripts, bytes);
}

}  // namespace cugrade
