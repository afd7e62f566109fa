// Options, statuses and the student's way through a course.
#include <doctest/doctest.h>

#include "tests/support/checking.hpp"

namespace cugrade {
namespace {

struct Handout : TemporaryCourse {
    Handout() {
        for (const char* name : {"00-hello", "02-vector-add", "08-matrix-add"}) hand_out(name);
    }

    CompletedProcess check(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"check", "--backend", "sim", "--fresh"});
        return run_cugrade(arguments, inside());
    }

    fs::path answer(const std::string& source) const { return write("exercises/02-vector-add/kernel.cu", source); }
};

// "hello:pass vector-add:todo"
std::string statuses_in(const CompletedProcess& process) {
    const Json report = process.json();
    std::string text;
    for (const Json& result : report.at("exercises"))
        text += (text.empty() ? "" : " ") + result.at("id").get<std::string>() + ":" +
                result.at("status").get<std::string>();
    return text;
}

}  // namespace

TEST_CASE_FIXTURE(Handout, "a fresh course passes the worked example, lists the rest, and names the next file") {
    const CompletedProcess process = check({});
    INFO(process);
    CHECK(process.status == 0);
    CHECK(process.output ==
          "✓ 00-hello        10/10   correctness ✓  boundaries ✓\n"
          "· 02-vector-add   to do\n"
          "· 08-matrix-add   to do\n"
          "\n"
          "[✓··]  1 of 3 exercises pass.\n"
          "Next: read exercises/02-vector-add/README.md, then open exercises/02-vector-add/kernel.cu\n");
}

TEST_CASE_FIXTURE(Handout, "after an edit, the text says what is wrong and where") {
    answer(read_file(labelled_case("vector-add/no-bounds-check.cu")));
    const CompletedProcess process = check({});
    INFO(process);
    CHECK(process.status == 1);
    for (const char* words :
         {"✗ 02-vector-add   4/10   correctness ✓  boundaries ✗\n", "  out-of-bounds read, with n = 1\n",
          "  exercises/02-vector-add/kernel.cu:8\n      8 │     c[i] = a[i] + b[i];",
          "Thread 1 of block 0 read a[1], but a has 1 element.",
          "addKernel<<<1, 256>>> starts 256 threads for 1 element.",
          "  Hint: ", "Next: open exercises/02-vector-add/kernel.cu\n"}) {
        INFO(std::string(words));
        CHECK(contains(process.output, words));
    }
}

TEST_CASE_FIXTURE(Handout, "a grid that is too small is explained from the launch log") {
    answer(read_file(labelled_case("vector-add/always-one-block.cu")));
    CHECK(contains(check({"2"}).output, "1 block × 256 threads reach 256 of 257 elements; c[256] was never written."));
}

TEST_CASE_FIXTURE(Handout, "an id is the folder's name, with or without its number, or the number") {
    for (const char* id : {"02-vector-add", "vector-add", "02", "2", "exercises/02-vector-add/"})
        CHECK(statuses_in(check({id, "--format", "json"})) == "vector-add:todo");
    CHECK(statuses_in(check({"8", "2", "matrix-add", "--format", "json"})) == "matrix-add:todo vector-add:todo");
}

TEST_CASE_FIXTURE(Handout, "the course is found upwards, or named with --course") {
    answer(read_file(solution_of("02-vector-add")));
    const std::vector<std::string> plain = {"check", "2", "--backend", "sim", "--format", "json"};
    CHECK(statuses_in(run_cugrade(plain, {.folder = path() / "solutions/08-matrix-add"})) == "vector-add:pass");

    const Handout other;
    CHECK(statuses_in(other.check({"2", "--format", "json"})) == "vector-add:todo");
    CHECK(statuses_in(other.check({"2", "--format", "json", "--course", path()})) == "vector-add:pass");
}

TEST_CASE_FIXTURE(Handout, "--file stands in for kernel.cu, and is relative to the working directory") {
    write("drafts/my first try.cu", read_file(solution_of("02-vector-add")));
    CHECK(check_file("2", "my first try.cu", "sim", {.folder = path() / "drafts"}).status() == "pass");
}

TEST_CASE_FIXTURE(Handout, "--strict counts a stub as failing, and nothing else") {
    CHECK(check({"2"}).status == 0);
    CHECK(check({"2", "--strict"}).status == 1);
    CHECK(check({"0", "--strict"}).status == 0);
}

TEST_CASE_FIXTURE(Handout, "a stub that an editor has only reformatted is still to do") {
    std::string reformatted;
    for (const char letter : read_file(path() / "exercises/02-vector-add/.stub.cu"))
        reformatted += letter == '\n' ? " \r\n" : std::string(1, letter);
    answer(reformatted);
    CHECK(statuses_in(check({"2", "--format", "json"})) == "vector-add:todo");
}

TEST_CASE_FIXTURE(Handout, "the exit status is that of the worst exercise, and an error spares the others") {
    answer(read_file(labelled_case("vector-add/one-thread-per-block.cu")));
    const CompletedProcess slow = check({"--format", "json"});
    CHECK(statuses_in(slow) == "hello:pass vector-add:slow matrix-add:todo");
    CHECK(slow.status == 1);

    fs::remove(path() / "exercises/08-matrix-add/kernel.cu");
    const CompletedProcess error = check({"--format", "json"});
    CHECK(statuses_in(error) == "hello:pass vector-add:slow matrix-add:error");
    CHECK(error.status == 2);
    CHECK(error.json().at("score") == 17);
    CHECK(error.json().at("max_score") == 30);
    CHECK(error.json().at("unmeasured") == 2);
}

TEST_CASE_FIXTURE(Handout, "the same seed gives the same report, and another gives other inputs") {
    answer(read_file(labelled_case("vector-add/always-one-block.cu")));
    const auto report = [&](const char* id, const char* seed) {
        return check({id, "--seed", seed, "--format", "json"});
    };
    CHECK(report("2", "1").output == check({"2", "--format", "json"}).output);
    CHECK(report("2", "9007199254740993").json().at("exercises").at(0).at("seed").dump() == "9007199254740993");

    // The message quotes the expected value, which depends on the inputs.
    write("exercises/00-hello/serial.cpp",
          "extern \"C\" void solve(const float* in, float* out, int n) {\n"
          "    for (int i = 0; i < n; ++i) out[i] = 3 * in[i];\n}\n");
    const auto findings = [&](const char* seed) {
        return report("0", seed).json().at("exercises").at(0).at("findings");
    };
    CHECK(report("0", "7").output == report("0", "7").output);
    CHECK(findings("7").dump() != findings("8").dump());
}

TEST_CASE_FIXTURE(Handout, "a second check gives the same report, until the file is edited") {
    const auto again = [&] { return run_cugrade({"check", "2", "--backend", "sim", "--format", "json"}, inside()); };
    answer(read_file(labelled_case("vector-add/no-bounds-check.cu")));
    const CompletedProcess first = again();
    CHECK(statuses_in(first) == "vector-add:fail");
    CHECK(again().output == first.output);
    answer(read_file(solution_of("02-vector-add")));
    CHECK(statuses_in(again()) == "vector-add:pass");
}

TEST_CASE_FIXTURE(Handout, "a remembered verdict is dropped when a header, the spec or the back end changes") {
    const auto again = [&](const char* backend = "sim") {
        return run_cugrade({"check", "2", "--backend", backend, "--format", "json"}, inside())
            .json()
            .at("exercises")
            .at(0);
    };
    const std::string folder = "exercises/02-vector-add/";
    answer(
        "#include \"size.h\"\n"
        "__global__ void add(const float* a, const float* b, float* c, int n) {\n"
        "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i < n) c[i] = a[i] + b[i];\n}\n"
        "void solve(const float* a, const float* b, float* c, int n) { add<<<n / SIZE + 1, SIZE>>>(a, b, c, n); }\n");
    write(folder + "size.h", "#define SIZE 2048\n");
    CHECK(again().at("status") == "fail");
    write(folder + "size.h", "#define SIZE 256\n");
    CHECK(again().at("status") == "pass");
    CHECK(again("auto").at("unmeasured_reason") != again().at("unmeasured_reason"));
    write(folder + "spec.yaml",
          read_file(path() / folder / "spec.yaml") + "rules: [{measure: block_size, at_most: 128}]\n");
    CHECK(again().at("status") == "fail");
}

TEST_CASE_FIXTURE(Handout, "checking changes no file of the course, and adds none") {
    const auto state = [&] {
        std::map<fs::path, std::pair<std::string, fs::file_time_type>> files;
        for (const fs::path& file : fs::recursive_directory_iterator(path()))
            files[file] = {fs::is_directory(file) ? "" : read_file(file), fs::last_write_time(file)};
        return files;
    };
    // A byte-order mark is something that cugrade has to take out before compiling.
    answer("\xef\xbb\xbf" + read_file(labelled_case("vector-add/no-bounds-check.cu")));
    const auto before = state();
    CHECK(check({}).status == 1);
    CHECK((state() == before));
}

TEST_CASE_FIXTURE(Handout, "a file may have headers beside it, and a finding may lie in one") {
    write("exercises/02-vector-add/parts/sum.cuh", R"(#include <cuda_runtime.h>
__device__ inline float sum(const float* a, const float* b, int i) {
    return __ldg(a + i) + __ldg(b + i);
})");
    answer(R"(#include "parts/sum.cuh"
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = sum(a, b, i + 1);
}
extern "C" void solve(const float* a, const float* b, float* c, int n) { add<<<n / 256 + 1, 256>>>(a, b, c, n); }
)");
    const Checked checked = check_file("2", "exercises/02-vector-add/kernel.cu", "sim", inside());
    INFO(checked);
    // Not in CUDA's own header, from which __ldg was inlined.
    CHECK(checked.finding("out-of-bounds").at("file") == "parts/sum.cuh");
    CHECK(checked.finding("out-of-bounds").at("line") == 3);
    CHECK(contains(check({"2"}).output, "  exercises/02-vector-add/parts/sum.cuh:3\n      3 │     return __ldg"));
}

TEST_CASE_FIXTURE(Handout, "a wrong signature is a compile error that shows the right one") {
    const fs::path file = answer("\nextern \"C\" void solve(const float* a, const float* b, float* c, size_t n) {}\n");
    const Checked checked = check_file("2", file, "sim", inside());
    INFO(checked);
    CHECK(checked.process.status == 1);
    CHECK(checked.status() == "fail");
    CHECK(checked.result.at("score") == 0);
    CHECK(checked.finding("compile-error").at("line") == 2);
    CHECK(contains(checked.message("compile-error"), "void solve(const float* a, const float* b, float* c, int n)"));
}

}  // namespace cugrade
