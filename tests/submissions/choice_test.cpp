#include "tests/submissions/class_folder.hpp"

namespace cugrade {

TEST_CASE("a file is found under the names that students give it") {
    for (const std::string path :
         {"vector-add.cu", "02-vector-add.cu", "2_vector_add.cu", "02.cu", "VectorAdd.CU", "vector add (2).cu",
          "vector-add - Copy.cu", "vector-add_final_v2.cu", "vector-add.cu.txt", "vector-add.cu.cu", "vector–add.cu",
          "exercises/02-vector-add/kernel.cu", "a/b/Vector_Add (1)/src/Kernel-1.cu", "12-matmul/vector-add.cu",
          "lab\\vector-add.cu", "\334bung/vector-add.cu"}) {
        INFO(path);
        ClassFolder folder({"vector-add"});
        folder.put({{"s1/" + path, kWork}});
        CHECK(folder.read().graded("s1") == kWork);
        CHECK(folder.notices("s1") == "");
    }
}

TEST_CASE("one exercise's name is not taken for another's") {
    ClassFolder folder({"matmul", "tiled-matmul", "scan-2"});
    folder.put({{"s1/tiled-matmul.cu", kWork},
                {"s1/scan-2-1.cu", kOtherWork},
                {"s1/vector-add.cu", kWork},
                {"s2/matmul_tiled.cu", kWork}});
    CHECK(folder.read().others("s1", "matmul") == Texts{kWork});
    CHECK(folder.graded("s1", "tiled-matmul") == kWork);
    CHECK(folder.graded("s1", "scan-2") == kOtherWork);
    CHECK(folder.notices("s1") ==
          "unmatched matmul: No file has the exercise's name and place, but the answer could be s1/vector-add.cu.\n");
    CHECK(folder.graded("s2", "matmul") == "missing");
    CHECK(folder.graded("s2", "tiled-matmul") == kWork);
    CHECK_SAYS(folder.notices("s2"), "assumed tiled-matmul");
}

TEST_CASE("between two files, only a stub or a copy gives way") {
    struct Case {
        std::vector<Packed> files;
        std::string graded;
        std::string notice;
    };
    const std::string handout = "exercises/02-vector-add/";
    const std::string idle = "int main() {}\n";
    const std::vector<Case> cases = {
        {{{"vector-add.cu", kWork}, {"vector-add-1.cu", kOtherWork}},
         "undecided",
         "ambiguous vector-add: s1/vector-add-1.cu and s1/vector-add.cu"},
        {{{"vector-add.cu", kWork}, {handout + "kernel.cu", kOtherWork}}, "undecided", "ambiguous"},
        {{{"vector-add.cu", kWork}, {"vector-add-final.cu", kOtherWork}}, "undecided", "ambiguous"},
        {{{"vector-add.cu", kWork}, {"x/vector-add.cu", replace_all(kWork, "\n", "\r\n")}}, kWork, ""},
        {{{"vector-add.cu", kWork}, {handout + "kernel.cu", " " + kStub}}, kWork, ""},
        {{{handout + "kernel.cu", kStub}}, kStub, ""},
        {{{handout + "kernel.cu", kStub}, {"tests/cases/vector-add/right.cu", kOtherWork}}, kStub, ""},
        {{{handout + "kernel.cu", kStub}, {"build/vector-add.cu", kWork}},
         "undecided",
         "could be s1/build/vector-add.cu"},
        {{{handout + "kernel.cu", kWork}, {"build/vector-add.cu", kOtherWork}}, kWork, ""},
        {{{handout + "kernel.cu", kStub}, {"build/lib/a/vector-add.cu", kWork}}, kStub, ""},
        {{{handout + "kernel.cu", kStub}, {"solutions/02-vector-add/kernel.cu", kWork}},
         "undecided",
         "could be s1/solutions"},
        {{{handout + "kernel.cu", kStub}, {handout + "kernel.cpp", kWork}},
         "undecided",
         "could be in s1/exercises/02-vector-add/kernel.cpp"},
        {{{handout + "kernel.cu", kStub}, {handout + "serial.cpp", kWork}}, kStub, ""},
        {{{"12.cu", kWork}}, kWork, "assumed vector-add"},
        {{{handout + "kernel.cu", kStub}, {handout + "mine.cu", kWork}}, kWork, "mine.cu is graded"},
        {{{"copy.cu", kStub}, {"mine.cu", kWork}}, kWork, "mine.cu is graded"},
        {{{handout + "kernel.cu", kStub}, {"exercises/12-matmul/kernel.cu", kWork}}, kStub, ""},
        {{{handout + "kernel.cu", kStub}, {"matmul.cu", kWork}}, "undecided", "untouched stub"},
        {{{handout + "kernel.cu", kStub}, {"demo.cu", idle}}, kStub, "unmatched: Not graded: s1/demo.cu"},
        {{{handout + "kernel.cu", kWork}, {handout + "naive.cu", kOtherWork}},
         kWork,
         "could be s1/exercises/02-vector-add/naive.cu"},
        {{{"vector-add.cu", kWork}, {"again.zip", "damaged"}}, kWork, "could be in what was refused"},
        {{{handout + "kernel.cu", kWork},
          {handout + "kernel.cu.bak", kWork},
          {handout + "._kernel.cu", kOtherWork},
          {".history/vector-add.cu", kOtherWork}},
         kWork,
         ""},
        {{{"kernel.cu", kWork}, {"#kernel.cu#", kOtherWork}}, kWork, "could be s1/#kernel.cu#"},
        {{{"examples/vector-add.cu", kOtherWork}, {"vector-add.cu", kWork}}, kWork, ""},
        {{{"examples/vector-add.cu", kWork}}, kWork, ""},
        {{{"lab1.cu", kWork}}, kWork, "assumed vector-add"},
        {{{"lab1.cu", kWork}, {"demo.cu", idle}}, kWork, "Not graded: s1/demo.cu"},
        {{{"lab1.cu", kWork}, {"lab2.cu", kOtherWork}}, "undecided", "ambiguous"},
        {{{"kernel.cu", kWork}, {"exercises/12-matmul/kernel.cu", kOtherWork}}, kWork, ""},
        {{{"matmul.cu", kWork}}, "undecided", "could be s1/matmul.cu"},
        {{{"matmul.cu", idle}, {"report.pdf", ""}}, "missing", "Handed in: s1/matmul.cu and s1/report.pdf."},
        {{{"lab.zip", pack({{"kernel.cu", kStub}, {".git/refs/heads/main", ""}, {".git/refs/heads/work", ""}})}},
         "undecided",
         "on another branch"},
        {{{"lab.zip", pack({{"kernel.cu", kStub}, {".git/refs/heads/main", ""}})}}, kStub, ""},
        {{{"solutions/vector-add.cu", kWork}}, "undecided", "could be s1/solutions/vector-add.cu"},
        {{{"vector-add.cpp", kWork}}, "undecided", "only .cu files"},
        {{{"kernel.cu.rtf", kWork}}, "undecided", "could be in s1/kernel.cu.rtf"},
        {{{"README.md", "x"}, {"Makefile", "x"}}, "missing", "Handed in"},
        {{{"lab.zip.bak", pack({{"kernel.cu", kWork}})}}, "undecided", "could be in s1/lab.zip.bak"},
        {{{"kernel.cu", kStub}, {".vector-add.cpp.icloud", "x"}}, "undecided", "could be in s1/.vector-add.cpp.icloud"},
        {{{"kernel.cu", kStub}, {"mine", "__global__ void k() {}\nvoid\nsolve() {}"}}, "undecided", "in s1/mine"},
        {{{"kernel.cu", kStub}, {"kernel.cu~", kStub}, {"report.docx", ""}}, kStub, ""},
        {{{"lab1.txt", kWork}}, "undecided", "could be in s1/lab1.txt"},
        {{{"matmul.cu", idle}, {"notes.txt", "x"}}, "missing", "Handed in"},
        {{{"vector-add.cuh", kWork}}, "undecided", "only .cu files"},
        {{{"lab1.ipynb", "{}"}}, "undecided", "could be in s1/lab1.ipynb"},
        {{{"lab1.ipynb", "{}"}, {"vector-add.cu", kWork}}, kWork, ""},
        {{{"vector-add.cu", "\n"}}, "\n", "s1/vector-add.cu is empty"},
        {{{"vector-add.cu", "\n"}, {"vector-add.cpp", kWork}}, "undecided", "s1/vector-add.cu is empty"},
        {{{"lab1.cu", std::string("\x7f"
                                  "ELF\0\0",
                                  6)}},
         "undecided",
         "is not text"},
        {{{"vector-add.cu", std::string((2 << 20) + 1, 'x')}}, "undecided", "is larger than 2 MiB"},
    };
    for (const Case& one : cases) {
        ClassFolder folder({"vector-add"});
        for (const Packed& file : one.files) folder.put({{"s1/" + file.path, file.bytes}});
        INFO(files_below(folder.path("class")));
        CHECK(folder.read().graded("s1") == one.graded);
        CHECK_SAYS(folder.notices("s1"), one.notice);
        CHECK(folder.notices("s1").empty() == one.notice.empty());
    }
}

TEST_CASE("two files of one name in an archive have different origins") {
    ClassFolder folder({"vector-add"});
    folder.put({{"s1.zip", pack({{"vector-add.cu", kWork}, {"vector-add.cu", kOtherWork}})}});
    CHECK_SAYS(folder.read().notices("s1"), "s1.zip/vector-add.cu and s1.zip/vector-add.cu (2) could each");
}

TEST_CASE("with several exercises, a name that says nothing is flagged") {
    ClassFolder folder;
    folder.put({{"s1/kernel.cu", kWork}, {"s1/matmul.cu", kOtherWork}});
    CHECK(folder.read().graded("s1") == "undecided");
    CHECK(folder.graded("s1", "matmul") == kOtherWork);
    CHECK_SAYS(
        folder.notices("s1"),
        "unmatched vector-add: No file has the exercise's name and place, but the answer could be s1/kernel.cu.");
}

TEST_CASE("only the included headers are staged, and the exercise's own come from the exercise") {
    ClassFolder folder({"vector-add"});
    folder.put({{"s1/vector-add.cu",
                 "#include \"util/a.h\"\n#include \"given.cuh\"\n#include \"../up.h\"\n#include \"/abs.h\"\n" + kWork},
                {"s1/util/a.h", "#include \"b.cuh\"\n#include \"a.h\"\n"},
                {"s1/util/b.cuh", "// b\n"},
                {"s1/given.cuh", "// Changed.\n"},
                {"s1/unused.h", ""},
                {"s1/abs.h", ""},
                {"s1/spec.yaml", ""},
                {"s1/serial.cpp", ""}});
    const fs::path copies = folder.read().student("s1").files.at("vector-add").file.parent_path();
    CHECK(files_below(folder.path("out/staging/s1")) ==
          "vector-add/given.cuh vector-add/kernel.cu vector-add/util/a.h vector-add/util/b.cuh");
    CHECK(read_file(copies / "given.cuh") == "// The instructor's.\n");
    CHECK_SAYS(folder.notices("s1"), "s1/given.cuh, which differs from the exercise's own header");
}

TEST_CASE("a header in a build folder is used, and one that cannot be placed is not ignored") {
    ClassFolder folder({"vector-add"});
    folder.put({{"s1/kernel.cu", "#include \"build/config.h\"\n" + kWork},
                {"s1/build/config.h", "// 1\n"},
                {"s2/kernel.cu", "#include \".local/config.h\"\n" + kWork},
                {"s2/.local/config.h", ""},
                {"s3/kernel.cu", "#include \"config.h\"\n" + kWork},
                {"s3/headers.zip", pack({{"config.h", ""}})}});
    CHECK(folder.read().notices("s1") == "");
    CHECK(read_file(folder.path("out/staging/s1/vector-add/build/config.h")) == "// 1\n");
    CHECK_SAYS(folder.notices("s2"), "includes .local/config.h, in a folder that is not read");
    CHECK_SAYS(folder.notices("s3"), "could be s3/headers.zip/config.h");
}

TEST_CASE("files whose names are swapped are tried where their solve fits") {
    ClassFolder folder;
    write_file(folder.path("course/exercises/02-vector-add/.stub.cu"), "void solve(float* a, int n) {}");
    write_file(folder.path("course/exercises/12-matmul/.stub.cu"), "void solve(float* a, int m, int n) {}");
    const std::string adds = "void solve(float* x, int size) { add(); }";
    const std::string multiplies = "void solve(float* x, int m, int n) { multiply(); }";
    folder.put({{"s1/vector-add.cu", multiplies},
                {"s1/matmul.cu", adds},
                {"s2/vector-add.cu", adds},
                {"s2/old.cu", adds + ";"}});
    CHECK(folder.read().others("s1") == Texts{adds});
    CHECK(folder.others("s1", "matmul") == Texts{multiplies});
    CHECK(folder.graded("s2", "matmul") == "missing");
}

TEST_CASE("a header gets back the name that the platform changed") {
    const std::string includer = "#include \"inc/Helpers.cuh\"\n" + kWork;
    ClassFolder folder({"vector-add"});
    folder.put({{"a_1_10_vector-add-1.cu", includer},
                {"a_1_11_helpers-1.cuh", "// 1\n"},
                {"b_2_12_vector-add.cu", includer},
                {"b_2_13_helpers-1.cuh", "// 1\n"},
                {"b_2_14_helpers-2.cuh", "// 2\n"},
                {"c/x/vector-add.cu", includer},
                {"c/x/helpers.cuh", "// 1\n"},
                {"c/y/vector-add.cu", includer},
                {"c/y/helpers.cuh", "// 2\n"}});
    CHECK(folder.read().graded("a_1") == includer);
    CHECK(read_file(folder.path("out/staging/a_1/vector-add/inc/Helpers.cuh")) == "// 1\n");
    CHECK(folder.graded("b_2") == "undecided");
    CHECK_SAYS(folder.notices("b_2"), "b_2_13_helpers-1.cuh and b_2_14_helpers-2.cuh differ");
    CHECK(folder.graded("c") == "undecided");
}

}  // namespace cugrade
