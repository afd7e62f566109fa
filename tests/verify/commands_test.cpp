// `new` and `verify`, as an author uses them, in a folder that is no course yet.
#include <doctest/doctest.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {
namespace {

class NewCourse : public TemporaryCourse {
public:
    NewCourse() { REQUIRE(run({"new", "saxpy"}).status == 0); }

    CompletedProcess run(const std::vector<std::string>& arguments) const { return run_cugrade(arguments, inside()); }
    CompletedProcess verify() const { return run({"verify", "--backend", "sim"}); }
    std::string read(const fs::path& name) const { return read_file(path() / name); }
    void edit(const fs::path& name, std::string_view from, std::string_view to) const {
        REQUIRE(contains(read(name), from));
        write(name, replace_all(read(name), from, to));
    }
};

constexpr const char* kSpec = "exercises/01-saxpy/spec.yaml";
constexpr const char* kSerial = "exercises/01-saxpy/serial.cpp";
constexpr const char* kKernel = "exercises/01-saxpy/kernel.cu";
constexpr const char* kStub = "exercises/01-saxpy/.stub.cu";
constexpr const char* kMistake = "solutions/01-saxpy/mistakes/no-guard.cu";

void expect(const CompletedProcess& process, int status, std::string_view words) {
    INFO(process);
    CHECK(process.status == status);
    CHECK(contains(process.output + process.errors, words));
}

}  // namespace

TEST_CASE("a new exercise is short, to do, and verified") {
    const NewCourse course;
    ptrdiff_t lines = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(course.path())) {
        if (!fs::is_regular_file(file) || file.filename() == "README.md" || file.extension() == ".json") continue;
        const std::string text = read_file(file);
        lines += std::count(text.begin(), text.end(), '\n');
    }
    CHECK(lines < 70);
    CHECK(course.read("schema/spec.schema.json") == read_file(source_folder() / "schema/spec.schema.json"));
    CHECK(course.run({"check", "saxpy", "--format", "json"}).json()["exercises"][0]["status"] == "todo");
    const CompletedProcess verified = course.verify();
    expect(verified, 0, "mistakes/no-guard.cu  4/10  out-of-bounds");
    expect(verified, 0, "8/8  agrees with serial.cpp; estimate ");
    const Json entry = course.run({"verify", "--backend", "sim", "--format", "json"}).json()["exercises"][0];
    CHECK(entry["status"] == "ok");
    CHECK(entry["claims"].back()["score"] == 4);
}

TEST_CASE("new numbers its exercises, and overwrites nothing") {
    const NewCourse course;
    expect(course.run({"new", "07-axpby"}), 0, "exercises/07-axpby/spec.yaml");
    expect(course.run({"new", "dot"}), 0, "exercises/08-dot/spec.yaml");
    course.write(kSpec, "mine");
    expect(course.run({"new", "09-saxpy"}), 2, "exists already");
    CHECK(course.read(kSpec) == "mine");
    for (const char* id : {"../up", "Two Words", "12", "3-"})
        expect(course.run({"new", id}), 2, "will not do as an id");
}

TEST_CASE("verify tells the author what to change") {
    const NewCourse course;
    SUBCASE("a misspelt key") {
        course.edit(kSpec, "hints:", "hnits:");
        expect(course.verify(), 2, "Did you mean `hints`?");
    }
    SUBCASE("no reference") {
        fs::remove(course.path() / "solutions/01-saxpy/kernel.cu");
        expect(course.verify(), 2, "solutions/01-saxpy/kernel.cu is missing");
    }
    SUBCASE("serial.cpp disagrees") {
        course.edit(kSerial, "+ y[i]", "- y[i]");
        expect(course.verify(), 1, "It disagrees with serial.cpp");
    }
    SUBCASE("a tolerance that accepts anything") {
        course.edit(kSpec, "role: inout,", "role: inout, tolerance: {absolute: 10},");
        expect(course.verify(), 1, "an output of zeros is accepted");
    }
    SUBCASE("inputs for which the task is a copy") {
        course.edit(kSpec, "{min: 1, max: 3}", "{min: 0, max: 0}");
        expect(course.verify(), 1, "a copy of `y` is accepted");
    }
    SUBCASE("cases that miss the mistake") {
        course.edit(kSpec, "{n: [1, 33, 257, 1025]}, {n: {random: [2000, 9000]}}", "{n: 256}");
        expect(course.verify(), 1, "labelled `out-of-bounds`, but passes");
    }
    SUBCASE("a label that is no kind") {
        course.edit(kMistake, "out-of-bounds", "out-of-bound");
        expect(course.verify(), 1, "Did you mean `out-of-bounds`?");
    }
}

TEST_CASE("verify --variants shows a variant that loses the efficiency point") {
    const NewCourse course;
    course.write("solutions/01-saxpy/variants.yaml", R"(format: 1
variants:
  - {name: blocks of 512, replace: [[(n + 255) / 256, (n + 511) / 512], ["256>>>", "512>>>"]]}
  - {name: blocks of 8, replace: [[(n + 255) / 256, (n + 7) / 8], ["256>>>", "8>>>"]]}
)");
    const CompletedProcess process = course.run({"verify", "--backend", "sim", "--variants"});
    expect(process, 1, "✓ blocks of 512");
    expect(process, 1, "✗ blocks of 8\n      inefficient");
}

TEST_CASE("verify records a stub only when it is new, or when asked") {
    const NewCourse course;
    const std::string stub = course.read(kStub);
    course.write(kStub, "// An older one.\n");
    expect(course.verify(), 1, "--update-stubs");
    CHECK(course.read(kStub) != stub);
    expect(course.run({"verify", "--backend", "sim", "--update-stubs"}), 0, "now recorded");
    CHECK(course.read(kStub) == stub);
    fs::remove(course.path() / kStub);
    expect(course.verify(), 0, "now recorded");
    CHECK(course.read(kStub) == stub);

    course.write(kKernel, course.read("solutions/01-saxpy/kernel.cu"));
    expect(course.run({"verify", "--backend", "sim", "--update-stubs"}), 1, "passes as it stands");
    CHECK(course.read(kStub) == stub);
}

TEST_CASE("a stub whose comments were reworded is the same stub, and is recorded when asked") {
    const NewCourse course;
    course.edit(kKernel, "TODO", "Your turn");
    expect(course.verify(), 0, "only its comments or layout differ");
    expect(course.run({"verify", "--backend", "sim", "--update-stubs"}), 0, "now recorded");
    CHECK(course.read(kStub) == course.read(kKernel));
    CHECK_FALSE(fs::exists(course.path() / "exercises/01-saxpy/.earlier-stubs.yaml"));
}

TEST_CASE("a stub with blanks is to do, and verifies once the spec owns up to it") {
    const NewCourse course;
    for (const char* file : {kKernel, kStub}) course.edit(file, "i = 0;", "i = ___;");
    CHECK(course.run({"check", "saxpy", "--format", "json"}).json()["exercises"][0]["status"] == "todo");
    expect(course.verify(), 1, "at exercises/01-saxpy/kernel.cu:2");
    course.write(kSpec, course.read(kSpec) + "stub_compiles: false\n");
    expect(course.verify(), 0, "does not compile, as the spec says");
}

TEST_CASE("a stub is judged where it lies, with the headers beside it") {
    const NewCourse course;
    course.write("exercises/01-saxpy/notes.h", "constexpr int kThreads = 256;\n");
    for (const char* file : {kKernel, kStub}) course.write(file, "#include \"notes.h\"\n" + course.read(file));
    expect(course.verify(), 0, "once touched");
    CHECK(course.run({"check", "saxpy", "--format", "json"}).json()["exercises"][0]["status"] == "todo");
}

}  // namespace cugrade
