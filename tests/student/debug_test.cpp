#include "grader/course/exercise_files.hpp"
#include "grader/student/debug_advice.hpp"
#include "harness/base/error.hpp"
#include "harness/client/worker_client.hpp"
#include "tests/student/student_course.hpp"

namespace cugrade {
namespace {

constexpr const char* kLab = "exercises/it's a läb/";

// An exercise with a generator, a data file, a checker, a header and an adapter.
void write_lab(const TemporaryCourse& course) {
    const fs::path lab = kLab;
    course.write(lab / "spec.yaml", R"(format: 1
title: Lab
headers: [lab.cuh]
adapter: adapter.cu
arguments:
  - {name: in, type: float, role: input, shape: [rows, cols], generator: true}
  - {name: table, type: uint8, role: input, shape: [4]}
  - {name: out, type: float, role: output, shape: [rows, cols], tolerance: {absolute: 1e-3}}
  - {name: even, type: int, role: output, shape: [1], checker: true}
  - {name: rows, type: int}
  - {name: cols, type: int}
correctness: {points: 1, cases: [{rows: 2, cols: 32}, {rows: 3, cols: 5, table: table.bin}]}
)");
    course.write(lab / "table.bin", "abcd");
    course.write(lab / "lab.cuh", "#pragma once\nconstexpr int kBlock = 32;\n");
    course.write(lab / "serial.cpp", R"(#include <string>
typedef const unsigned char* Table;
void generate(float* in, Table, int, int cols, unsigned long long) { in[cols + 2] = 42; }
void solve(const float* in, Table table, float* out, int* even, int rows, int cols) {
    for (int i = 0; i < rows * cols; ++i) out[i] = in[i] + table[0];
    *even = 2;
}
std::string check(const float*, Table, const float*, const int* even, int, int, const int* expected) {
    return *even % *expected == 0 ? "" : "That is odd.";
})");
    course.write(lab / "adapter.cu", R"(
void solve(const float* in, const unsigned char* table, float* out, int* even, int rows, int cols) {
    shift<<<(rows * cols + kBlock - 1) / kBlock, kBlock>>>(in, table, out, even);
})");
    course.write(lab / "kernel.cu", R"(#include "lab.cuh"
__global__ void shift(const float* in, const unsigned char* table, float* out, int* even) {
    const int i = blockIdx.x * kBlock + threadIdx.x;
    out[i] = in[i] + table[0];
    if (i == 0) *even = 4;
}
int main() { return 9; })");
}

// The CPU stands in for the GPU and for the kernel. What is uploaded goes to stderr, and $SLIP spoils the result.
constexpr const char* kStandIn = R"(#include <cstdio>
#include <cstdlib>
#include <cstring>
extern "C" {
int cudaGetDeviceCount(int*) { return 0; }
int cudaDeviceSynchronize() { return 0; }
int cudaGetLastError() { return 0; }
const char* cudaGetErrorString(int) { return ""; }
int cudaMalloc(void** place, size_t bytes) { return !(*place = malloc(bytes)); }
int cudaFree(void*) { return 0; }
int cudaMemcpy(void* to, const void* from, size_t bytes, int kind) {
    if (kind == 1) fwrite(from, 1, bytes, stderr);
    return !memcpy(to, from, bytes);
}
void cugrade_call_solve(void** values) {
    const char slip = *getenv("SLIP");
    float* in = *(float**)values[0];
    float* out = *(float**)values[2];
    for (int i = 0; i < *(int*)values[4] * *(int*)values[5] - (slip == 'w'); ++i)
        out[i] = in[i] + **(unsigned char**)values[1] + 1e-4f;
    if (slip == 'w') out[7] = 1;
    if (slip == 'i') in[0] = 5;
    **(int**)values[3] = slip == 'o' ? 3 : 6;
}
})";

std::string inputs_in_a_check(const fs::path& folder, size_t place) {
    const Course course(folder);
    const Exercise& exercise = course.exercises().back();
    const Spec spec = load_spec(exercise.spec());
    const Compiler compiler;
    Plan plan = plan_for(exercise, spec, compiler);
    plan.simulation = Simulation::Traced;
    plan.student = compiler.compile(submission_of(exercise, spec, exercise.kernel())).modules;
    plan.cases = {make_cases(spec, 7).at(place).run};
    const std::vector<Record> records = run_cases(plan, compiler);
    std::string bytes;
    for (const BufferImage& image : records.at(0).images) bytes += image.initial;
    return bytes;
}

std::vector<SpecCase> vector_add_cases() {
    return make_cases(load_spec(source_folder() / "exercises/02-vector-add/spec.yaml"), 1);
}

}  // namespace

TEST_CASE("debug takes the case that is named, or that fails, or the first, and profiles the timed one") {
    const std::vector<SpecCase> cases = vector_add_cases();
    const std::vector<Finding> findings = {{.kind = Kind::DataRace, .case_name = "n=33"}};
    const DebugChoice failing = choose_debug_case(cases, findings, "");
    CHECK(cases[failing.place].run.name == "n=33");
    CHECK(cases[failing.profiled].part == Part::Timing);
    const DebugChoice named = choose_debug_case(cases, findings, "n = 255");
    CHECK(cases[named.place].run.name == "n=255");
    CHECK(named.profiled == named.place);
    CHECK(!named.finding);
    CHECK(choose_debug_case(cases, {}, "").place == 0);
    CHECK_THROWS_WITH_AS(choose_debug_case(cases, {}, "n=2"), doctest::Contains("--case 'n=33'"), Error);

    const std::string advice = debug_advice(cases, failing, {"a b/debug", "a b/optimised", "/läb"}, {}, {});
    CHECK(contains(advice, "cuda-gdb -d '/läb' -q "));
    CHECK(contains(advice, "compute-sanitizer --tool racecheck 'a b/debug'\n"));
    CHECK(contains(advice, " 'a b/optimised' --case 'n=33554435' --no-compare\n"));
}

TEST_CASE_FIXTURE(StudentCourse, "debug shows a compile error as check does") {
    write(kKernel, "begun");
    const CompletedProcess process = run({"debug", "2", "--backend", "sim"});
    CHECK(process.status == 1);
    CHECK(contains(process.output, "compile-error\n  exercises/02-vector-add/kernel.cu:1\n"));
}

TEST_CASE("debug builds without a GPU, and its program has the check's inputs and says what differs") {
    const TemporaryCourse course;
    write_lab(course);
    const ProcessOptions no_gpu{course.path(), {{"CUDA_VISIBLE_DEVICES", ""}}};
    const CompletedProcess process = run_cugrade({"debug", "it's a läb", "--seed", "7"}, no_gpu);
    INFO(process);
    REQUIRE(process.status == 0);
    CHECK(contains(process.output, "Built for rows = 3, cols = 5"));
    CHECK(contains(process.output, "Running them needs a GPU"));

    const fs::path folder = course.path() / ".cugrade/debug/it's a läb";
    const std::string program = R"('.cugrade/debug/it'\''s a läb/debug')";
    CHECK(contains(process.output, ":\n  " + program + "\n"));
    const Captured real = StudentCourse::shell(program, no_gpu);
    CHECK(real.status.code == 2);
    CHECK(contains(real.errors, "needs an NVIDIA GPU"));
    for (const char* name : {"debug", "optimised"})
        CHECK(contains(read_file(folder / name), (course.path() / kLab).parent_path().string()));

    write_file(folder / "stand_in.cpp", kStandIn);
    const Toolchain toolchain = Compiler().toolchain();
    const Captured built = capture(
        {.arguments = {toolchain.host_compiler, "-std=c++17", "-ffp-contract=off", "-Isource", "-idirafter",
                       toolchain.cuda_headers / ".", "source/main.cpp", "stand_in.cpp", "-ldl", "-static-libstdc++"},
         .folder = folder});
    REQUIRE_MESSAGE(built.status.succeeded(), built.errors);
    const auto with_slip = [&](const std::string& slip, const std::string& options = "") {
        return StudentCourse::shell("./a.out " + options, {folder, {{"SLIP", slip}}});
    };
    const Captured right = with_slip("");
    CHECK(right.status.code == 0);
    CHECK(contains(right.output, "agrees with serial.cpp's"));
    CHECK((right.errors == inputs_in_a_check(course.path(), 1)));
    CHECK((with_slip("", "--case 'rows=2, cols=32'").errors == inputs_in_a_check(course.path(), 0)));

    const Captured wrong = with_slip("w");
    CHECK(wrong.status.code == 1);
    CHECK(contains(wrong.output, "  out[1][2] is 1, and should be 139\n  out[2][4] was never written"));
    CHECK(contains(wrong.output, "in 2 of 15 elements"));
    CHECK(contains(with_slip("i").output, "in is an input, but was changed in 1 of 15"));
    CHECK(contains(with_slip("o").output, "checker objects: That is odd."));
    CHECK(with_slip("w", "--no-compare").status.code == 0);
    CHECK(contains(with_slip("", "--case").errors, "--case 'rows=2, cols=32'"));
}

}  // namespace cugrade
