#include "harness/ptx/sunk_loads.hpp"

#include <doctest/doctest.h>

namespace cugrade::ptx {

TEST_CASE("a load counts as sunk only if its first copy is behind a test that comes later in the user's source") {
    const auto is_sunk = [](const std::string& body) {
        return has_sunk_load(".file 1 \"own.cu\"\n.file 2 \"library.h\"\n.entry kernel() {\n" + body + "}\n",
                             {{"own.cu", "own.cu"}});
    };
    const std::string test = ".loc 1 5 1\n@%p0 bra end;\n";
    const std::string load = "\nld.global.u32 %r0, [%rd0];\n";
    CHECK(is_sunk(test + ".loc 1 4 1" + load + "end: ret;"));
    CHECK(is_sunk(test + ".loc 1 4 1\n.loc 2 90 1, function_name name, inlined_at 1 4 1" + load + "end: ret;"));
    CHECK(!is_sunk(test + ".loc 1 6 1" + load + "end: ret;"));
    CHECK(!is_sunk(test + ".loc 1 6 1\n.loc 1 2 1, function_name name, inlined_at 1 6 1" + load + "end: ret;"));
    CHECK(!is_sunk(test + "end:\n.loc 1 4 1" + load));
    CHECK(!is_sunk(".loc 1 4 1" + load + test + ".loc 1 4 1" + load + "end: ret;"));
    CHECK(!is_sunk(test + ".loc 2 4 1" + load + "end: ret;"));
}

}  // namespace cugrade::ptx
