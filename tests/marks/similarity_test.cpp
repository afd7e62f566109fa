#include <doctest/doctest.h>

#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

TEST_CASE("identical files are flagged, but not stubs, blank files or one group's") {
    FakeClass fake;
    fake.hand_in("a", "add", passed(), "int x = 1;\n");
    fake.hand_in("b", "add", passed(), "\xef\xbb\xbfint  x=1;\r\n");
    fake.hand_in("c", "add", passed(), "int x = 2;\n");
    fake.hand_in("d", "add", passed(), "// The solution\n");
    for (const char* id : {"e", "f"}) {
        fake.hand_in(id, "add", passed(), "int y;\n");
        fake.student(id).group = "Pair";
    }
    for (const char* id : {"a", "b"}) fake.hand_in(id, "copy", failed(0), "// The stub\r\nvoid solve() {}");
    for (const char* id : {"c", "d"}) fake.hand_in(id, "copy", failed(0), "\n");
    for (const char* id : {"e", "f", "g"}) fake.hand_in(id, "copy", passed(), "int z;\n");
    fake.grade();
    CHECK(fake.notices("identical") ==
          "add: a, b handed in the same file, white space aside.\n"
          "add: d handed in the course's own solution.\n"
          "copy: e, f, g handed in the same file, white space aside.\n");
    CHECK(fake.cell("b", "add") == "10");
    CHECK_FALSE(fs::exists(fake.out("similarity")));
}

TEST_CASE("the export has the stub as base code, the solution, and each author once under a code") {
    FakeClass fake;
    fake.set_policy("similarity: true");
    fake.hand_in("Student 1", "add", passed(), "int x;\r\n");
    fake.write("staging/Student 1/add/inc/own.cuh", "// own");
    fake.hand_in("idle", "add", failed(0), "// The stub\nvoid solve() {}\n");
    for (const char* id : {"e", "f"}) {
        fake.hand_in(id, "add", passed(), "int y;\n");
        fake.student(id).group = "Pair";
    }
    fake.grade();
    const fs::path folder = fake.out("similarity/add");
    CHECK(read_file(folder / "starter/kernel.cu").starts_with("// The stub"));
    const Csv info = read_csv(folder / "info.csv");
    std::map<std::string, std::string> texts;
    for (size_t index = 1; index < info.rows.size(); ++index) {
        CHECK_FALSE(contains(info.rows[index].cell(0), " "));
        texts[info.rows[index].cell(1)] = read_file(folder / info.rows[index].cell(0));
    }
    REQUIRE(info.rows.size() == 4);
    CHECK(texts == std::map<std::string, std::string>{
                       {"Solution", "// The solution\n"}, {"Student 1", "int x;\n"}, {"Pair", "int y;\n"}});
    CHECK(fs::exists((folder / info.rows[2].cell(0)).parent_path() / "inc/own.cuh"));
}

}  // namespace
}  // namespace cugrade
