// Generators, data files and checkers in cases that only a GPU runs.
#include "tests/author/example.hpp"
#include "tests/gpu/on_gpu.hpp"

namespace cugrade {
namespace {

struct ExamplesOnGpu : OnGpu, Examples {
    Checked timed(const std::string& name, const std::string& source) const {
        return Examples::check(name, source, "gpu");
    }

    static void check_failed_when_timed(const Checked& checked, const std::string& kind, std::string_view part) {
        INFO(checked);
        CHECK(checked.status() == "fail");
        CHECK(contains(checked.message(kind), part));
        CHECK(checked.points("timing") == 0);
    }
};

TEST_CASE_FIXTURE(ExamplesOnGpu, "authoring: the examples' solutions are right and timed") {
    for (const char* name : {"01-spmv", "02-flatten", "03-compact"}) check_right_and_timed(timed(name, solution(name)));
}

TEST_CASE_FIXTURE(ExamplesOnGpu, "authoring: the checker sees a late timed round") {
    const std::string source = edited(solution("03-compact"), "(in, kept, count, n);",
                                      "(in, kept, count, n);\n"
                                      "static int calls = 0;\n"
                                      "if (n > 1 << 20 && ++calls == 9) cudaMemset(kept + 77, 0, sizeof(int));");
    check_failed_when_timed(timed("03-compact", source), "wrong-output", "kept[77] is 0, which is no positive");
}

TEST_CASE_FIXTURE(ExamplesOnGpu, "authoring: a generated input is fresh in each round, and has to stay as it is") {
    const std::string right = solution("01-spmv");
    const std::string remembers =
        edited(edited(right, "extern \"C\"", "__device__ int kept[1 << 21];\nextern \"C\""), "const int threads",
               "static void* first = nullptr;\n"
               "if (rows > 1 << 20 && !first) {\n"
               "    cudaGetSymbolAddress(&first, kept);\n"
               "    cudaMemcpy(first, row_start, 4 * rows + 4, cudaMemcpyDeviceToDevice);\n"
               "}\n"
               "if (first) row_start = (int*)first;\n"
               "const int threads");
    check_failed_when_timed(timed("01-spmv", remembers), "wrong-output", "y[");
    const std::string scribbles =
        edited(right, "x, y, rows);", "x, y, rows);\nif (rows > 1 << 20) cudaMemset((int*)row_start + rows, 0, 4);");
    check_failed_when_timed(timed("01-spmv", scribbles), "input-modified", "was 16777216 and is now 0");
}

TEST_CASE_FIXTURE(ExamplesOnGpu, "authoring: a large case takes a data file") {
    edit("exercises/03-compact/spec.yaml", "- {n: [1, 33, 257, 3079]}", "- {n: 4, in: four.txt, large: true}");
    write("exercises/03-compact/four.txt", "-1 0 417 -3");
    const std::string source = edited(solution("03-compact"), "= in[i];", "= n == 4 ? in[i] + 1 : in[i];");
    check_failed_when_timed(timed("03-compact", source), "wrong-output", "kept[0] is 418");
}

TEST_CASE_FIXTURE(ExamplesOnGpu, "authoring: a generator that fails only when large is still the author's fault") {
    edit("exercises/03-compact/spec.yaml", "max: 999}", "max: 999}, generator: true");
    const std::string serial = read("exercises/03-compact/serial.cpp");
    const auto with_generator = [&](const std::string& body) {
        write("exercises/03-compact/serial.cpp", serial + "void generate(int* in, int n, long) {" + body + "}");
        return Examples::check("03-compact", solution("03-compact"), "auto");
    };
    check_authors_fault(with_generator("for (int i = 0; i < n; ++i) in[i] = i % 7;"), "the same inputs from any seed");
    check_authors_fault(with_generator("if (n > 1 << 20) in[n] = 1;"), "reached past the end of `in`");
}

}  // namespace
}  // namespace cugrade
