// A fault in the exercise's own code is never the student's, and a student's is never the exercise's.
#include "tests/author/example.hpp"

namespace cugrade {
namespace {

struct Flatten : Examples {
    static constexpr const char* kName = "02-flatten";
    static constexpr const char* kAdapterFile = "exercises/02-flatten/adapter.cu";
    static constexpr const char* kHeaderFile = "exercises/02-flatten/image.cuh";

    const std::string right = solution(kName);
    const std::string unguarded = read("solutions/02-flatten/mistakes/rows-not-guarded.cu");

    void remove_solutions() const { fs::remove_all(path() / "solutions"); }
    void leak_in_adapter() const {
        edit(kAdapterFile, "    flatten(", "    void* spare;\n    cudaMalloc(&spare, 4);\n    flatten(");
    }
};

TEST_CASE_FIXTURE(Flatten, "a leak in the adapter is placed there, with the reference kernel or without") {
    leak_in_adapter();
    check_authors_fault(check(kName, right), "(leak at exercises/02-flatten/adapter.cu:7)");
    remove_solutions();
    check_authors_fault(check(kName, right), "(leak at exercises/02-flatten/adapter.cu:7)");
}

TEST_CASE_FIXTURE(Flatten, "an overrun in the adapter's kernel is placed there, with the reference kernel or without") {
    edit(kAdapterFile, "\nextern", "__global__ void clear(unsigned char* out) { out[-1] = 0; }\nextern");
    edit(kAdapterFile, "    flatten(", "    clear<<<1, 1>>>(out);\n    flatten(");
    check_authors_fault(check(kName, right), "(out-of-bounds at exercises/02-flatten/adapter.cu:3)");
    remove_solutions();
    check_authors_fault(check(kName, right), "(out-of-bounds at exercises/02-flatten/adapter.cu:3)");
}

TEST_CASE_FIXTURE(Flatten, "a header with a bug is named, also beside a mistake of the student's") {
    edit(kHeaderFile, "y * width + x", "y * width + x + (width == 3)");
    for (const std::string& source : {right, unguarded}) check_authors_fault(check(kName, source), kHeaderFile);
}

TEST_CASE_FIXTURE(Flatten, "a reference kernel that does not compile cannot clear the exercise") {
    write("solutions/02-flatten/kernel.cu", right + "oops");
    CHECK(check(kName, right).status() == "pass");
    check_authors_fault(check(kName, unguarded), "kernel.cu does not compile");
}

TEST_CASE_FIXTURE(Flatten, "a student's mistake that shows in the exercise's code stays the student's") {
    edit(kAdapterFile, "    flatten(", "    cudaMalloc(&spare, 4);\n    flatten(");
    edit(kAdapterFile, "blue));\n", "blue));\n    cudaFree(spare);\n");
    edit(kHeaderFile, "// You define", "inline void* spare;\n// You define");
    const std::string frees_twice = edited(right, "    blend<<<", "    cudaFree(spare);\n    blend<<<");
    for (const bool has_solutions : {true, false}) {
        if (!has_solutions) remove_solutions();
        CHECK(check(kName, frees_twice).error_kinds() == std::vector<std::string>{"invalid-api-call"});
        CHECK(check(kName, unguarded).status() == "fail");
        CHECK(check(kName, right + "#define make_uchar3 oops\n").status() == "fail");
    }
}

TEST_CASE_FIXTURE(Flatten, "a stub with blanks still shows that the adapter does not compile") {
    remove_solutions();
    write("exercises/02-flatten/spec.yaml", read("exercises/02-flatten/spec.yaml") + "stub_compiles: false\n");
    write("exercises/02-flatten/.stub.cu", "#include \"image.cuh\"\n// Write flatten.\nint blank = ___;\n");
    edit(kHeaderFile, "void flatten(Image in, Image out, uchar3 background);", "");
    CHECK(check(kName, "#include \"image.cuh\"\n").status() == "fail");
    edit(kAdapterFile, "make_uchar3", "make_uchar5");
    check_authors_fault(check(kName, right), "adapter.cu(7): error");
}

}  // namespace
}  // namespace cugrade
