#include <doctest/doctest.h>

#include "harness/base/text.hpp"
#include "tests/support/checking.hpp"
#include "tests/support/editing.hpp"

namespace cugrade {

TEST_CASE("right code with pasted spaces passes with a warning, and a pasted dash is named") {
    const TemporaryCourse folder;
    const std::string right = read_file(solution_of("02-vector-add"));
    const Checked spaced =
        check_file("vector-add", folder.write("a.cu", "%%writefile a.cu\n" + replace_all(right, "    ", "\xa0\xa0")));
    CHECK(spaced.status() == "pass");
    CHECK(spaced.finding("compile-error").at("severity") == "warning");
    CHECK(contains(spaced.message("compile-error"), "line 6: no-break space (U+00A0)"));

    folder.write("steps.h", "\nconstexpr int kStep = 2 – 1;\n");
    const Checked dashed = check_file("vector-add", folder.write("b.cu", "#include \"steps.h\"\n" + right));
    CHECK(dashed.status() == "fail");
    CHECK(dashed.finding("compile-error").at("file") == "steps.h");
    CHECK(contains(dashed.message("compile-error"), "line 2: en dash"));
}

TEST_CASE("run names pasted text too") {
    const TemporaryCourse folder;
    const CompletedProcess spaced = run_cugrade({"run", folder.write("a.cu", "%%cuda\nint\u00a0main() {}\n")});
    CHECK(spaced.status == 0);
    CHECK(contains(spaced.errors, "line 2: no-break space"));
    const CompletedProcess quoted = run_cugrade({"run", folder.write("b.cu", "int main() {\n    return ‘a’;\n}\n")});
    CHECK(quoted.status == 1);
    CHECK(contains(quoted.errors, "line 2: smart quote"));
}

TEST_CASE("a small change to grid-stride's stub earns a quarter of the points at most") {
    const TemporaryCourse folder;
    const std::string stub = read_file(source_folder() / "exercises/07-grid-stride/.stub.cu");
    CHECK(check_file("grid-stride", folder.write("a.cu", "// Name: s1\n" + stub)).status() == "todo");
    for (const std::string& source : {stub + "int unused;\n", edited(stub, "threads = 1", "threads = 32")}) {
        const Checked checked = check_file("grid-stride", folder.write("a.cu", source));
        INFO(checked);
        CHECK(checked.status() == "fail");
        CHECK(checked.result.at("score") <= 2);
    }
}

}  // namespace cugrade
