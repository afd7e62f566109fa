// What serial.cpp may do beside solve, and all that it may do wrong.
#include "grader/course/exercise_files.hpp"
#include "harness/client/worker_client.hpp"
#include "tests/author/example.hpp"

namespace cugrade {
namespace {

constexpr const char* kSpec = "exercises/03-compact/spec.yaml";
constexpr const char* kSerial = "exercises/03-compact/serial.cpp";

// One library for every mishap: the size `fault` says which, and in which function.
constexpr const char* kAccidentProne = R"(#include <cassert>
#include <cstdlib>
#include <stdexcept>
void mishap(long long fault, const int* in, int n) {
    if (fault == 1) throw std::out_of_range("no such row");
    if (fault == 2) throw 1;
    if (fault == 3) *(volatile int*)nullptr = 1;
    if (fault == 4) std::exit(in[n]);
    if (fault == 5) std::exit(0);
    assert(fault != 6);
    for (volatile bool again = fault == 7; again;) {}
}
void solve(const int* in, int* kept, int* count, int n) {
    mishap(n - 100, in, n);
    for (int i = 0; i < n; ++i) if (in[i] > 0) kept[(*count)++] = in[i];
}
void generate(int* in, int n, int fault, unsigned long long) { mishap(fault, in, n); }
const char* check(const int* in, const int*, const int*, int n, int fault, const int*) {
    mishap(fault - 10, in, n);
    return fault == 20 ? "Never." : nullptr;
})";

// Runs the exercise's cases through a worker, with no program unless the plan is given one.
struct Bench {
    Bench(const Examples& examples, const std::string& id)
        : exercise(Course(examples.path()).find(id)), spec(load_spec(exercise.spec())) {
        plan = plan_for(exercise, spec, compiler);
        plan.cases = {make_cases(spec, 1).at(0).run};
    }

    Record run() const { return run_cases(plan, compiler).at(0); }

    Compiler compiler;
    Exercise exercise;
    Spec spec;
    Plan plan;
};

// A test that does not run cugrade shares cugrade's cache all the same.
struct CachedExamples : Examples {
    CachedExamples() { ::setenv("CUGRADE_CACHE", (binary_folder() / "test-cache").c_str(), 0); }
};

TEST_CASE_FIXTURE(Examples, "whatever befalls serial.cpp is the exercise's fault, and is named") {
    write(kSerial, kAccidentProne);
    edit(kSpec, "max: 999}", "max: 999}, generator: true");
    const std::string head = read(kSpec).substr(0, read(kSpec).find("correctness:"));
    const std::pair<const char*, const char*> mishaps[] = {
        {"n: 9, fault: 1", "with n=9, fault=1, `generate` in serial.cpp threw an exception: no such row."},
        {"n: 9, fault: 2", "`generate` in serial.cpp threw an exception"},
        {"n: 9, fault: 3", "`generate` in serial.cpp crashed (Segmentation fault)."},
        {"n: 9, fault: 4", "`generate` in serial.cpp reached past the end of `in`."},
        {"n: 9, fault: 5", "`generate` in serial.cpp ended the program, with status 0."},
        {"n: 9, fault: 6", "serial.cpp:10: void mishap(long long int, const int*, int): Assertion `fault != 6' failed"},
        {"n: 9, fault: 7", "`generate` in serial.cpp did not return within 2 s."},
        {"n: 101, fault: 0", "`solve` in serial.cpp threw an exception: no such row."},
        {"n: 104, fault: 0", "`solve` in serial.cpp reached past the end of `in`."},
        {"n: 9, fault: 13", "`check` in serial.cpp crashed"},
        {"n: 9, fault: 20", "`check` in serial.cpp rejects the answer of its own `solve`: Never."},
    };
    const auto check_with = [&](const std::string& values) {
        write(kSpec, head + "sizes: [fault]\ncorrectness: {points: 1, cases: [{" + values + "}]}\n");
        return check("compact", solution("03-compact"));
    };
    CHECK(check_with("n: 9, fault: 0").status() == "pass");
    for (const auto& [values, message] : mishaps) check_authors_fault(check_with(values), message);
}

TEST_CASE_FIXTURE(Examples, "a generator or a checker that is missing or misdeclared gets its signature") {
    edit("exercises/01-spmv/serial.cpp", "const int* /*column*/", "int* /*column*/");
    check_authors_fault(check("spmv", solution("01-spmv")),
                        "void generate(int* row_start, const int* column, const float* value, const float* x, int "
                        "rows, long long cols, long long entries, unsigned long long seed)");
    write(kSerial, "void solve(const int*, int*, int*, int) {}\n");
    check_authors_fault(check("compact", solution("03-compact")),
                        "std::string check(const int* in, const int* kept, const int* count, int n, const int* "
                        "expected_kept)");
}

TEST_CASE_FIXTURE(Examples, "inputs that no code could take do not fail the student") {
    edit("exercises/01-spmv/spec.yaml", "max: cols - 1", "max: cols");
    check_authors_fault(check("spmv", solution("01-spmv")), "`solve` in serial.cpp reached past the end of `x`");
}

TEST_CASE_FIXTURE(CachedExamples,
                  "a checker accepts any order and junk that does not matter, and nothing is drawn as wrong") {
    const std::string backwards =
        edited(edited(solution("03-compact"), "const int i = blockIdx.x * blockDim.x + threadIdx.x;",
                      "const unsigned i = n - 1 - (blockIdx.x * blockDim.x + threadIdx.x);\n"
                      "__shared__ volatile int unset[2];\n"
                      "if (i == 0 && n == 1024) kept[n - 1] = unset[i];"),
               "i < n", "i < unsigned(n)");
    const Checked checked = check("compact", backwards);
    CHECK_MESSAGE(checked.status() == "pass", checked);

    Bench bench(*this, "compact");
    bench.plan.simulation = Simulation::Traced;
    bench.plan.student =
        bench.compiler.compile(submission_of(bench.exercise, bench.spec, path() / "home/answer.cu")).modules;
    const Record record = bench.run();
    CHECK(record.mismatches.empty());
    CHECK(record.images.at(1).actual.size() == 4096);
    CHECK(record.images[1].actual == record.images[1].expected);
}

TEST_CASE_FIXTURE(Examples, "a checker's words reach the student") {
    const Checked checked = check("compact", read("solutions/03-compact/mistakes/gaps-left.cu"));
    INFO(checked);
    CHECK(checked.error_kinds() == std::vector<std::string>{"wrong-output"});
    CHECK(
        contains(checked.message("wrong-output"), "which is no positive number of in.\n2146805187 is what an element"));
}

TEST_CASE_FIXTURE(CachedExamples,
                  "a trivial output is judged like a program, and the checker only once the rest is right") {
    Bench bench(*this, "compact");
    bench.plan.trivial_output = "0";
    const Record zeros = bench.run();
    CHECK(zeros.returned);
    REQUIRE(zeros.mismatches.size() == 1);
    CHECK(zeros.mismatches[0].argument == "count");
    CHECK(zeros.mismatches[0].actual == "0");

    // Three elements, of which the first is also their count: a copy is right.
    bench.plan.trivial_output = "in";
    Case& task = bench.plan.cases[0];
    task.arguments[0].shape = task.arguments[1].shape = {3};
    task.arguments[3].scalar_bits = 3;
    task.arguments[0].file = write("three.txt", "3 8 5");
    CHECK(bench.run().mismatches.empty());
    write("three.txt", "2 -8 5");
    CHECK(bench.run().mismatches.at(0).objection == "kept[1] is -8, which is no positive number of in.");
}

TEST_CASE_FIXTURE(CachedExamples, "the checker of an inout sees it before and after, and may use CUDA's types") {
    write(kSpec, R"(format: 1
title: Pair
arguments:
  - {name: pair, type: int64, role: inout, shape: [2], file: pair.txt, checker: true}
sizes: [extra]
correctness: {points: 1, cases: [{extra: 9}]})");
    write("exercises/03-compact/pair.txt", "5 7");
    write(kSerial, R"(#include <vector_types.h>
#include <cstdint>
#include <string>
using namespace std;
void solve(int64_t* pair) { *(long2*)pair = {pair[1], pair[0]}; }
string check(const int64_t* pair, int extra, const int64_t* expected, const int64_t* initial) {
    return *pair == *expected ? "" : to_string(1000 + 100 * *expected + 10 * *initial + extra + *pair) + "\x1b";
})");
    Bench bench(*this, "compact");
    bench.plan.trivial_output = "0";
    CHECK(bench.run().mismatches.at(0).objection == "1759\\x1b");
}

TEST_CASE_FIXTURE(CachedExamples, "the digest of an exercise follows each of its files, and not its place") {
    const auto digest_of = [](const Examples& examples) {
        const Exercise exercise = Course(examples.path()).find("flatten");
        return exercise_files_digest(exercise, load_spec(exercise.spec()), Compiler());
    };
    std::set<std::string> digests = {digest_of(*this)};
    CHECK(digests.contains(digest_of(Examples())));
    write("exercises/02-flatten/inner.h", "int inner;");
    edit("exercises/02-flatten/image.cuh", "#pragma once", "#include \"inner.h\"");
    CHECK(digests.insert(digest_of(*this)).second);
    for (const std::string name : {"inner.h", "adapter.cu", "serial.cpp", "data/rings.rgba"}) {
        std::string content = read("exercises/02-flatten/" + name);
        content[2] = '*';
        write("exercises/02-flatten/" + name, content);
        CHECK_MESSAGE(digests.insert(digest_of(*this)).second, name);
    }
}

}  // namespace
}  // namespace cugrade
