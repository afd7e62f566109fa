// list, hint, reset and solution, and what they store.
#include "grader/student/student_state.hpp"

#include <future>

#include "grader/course/spec/spec.hpp"
#include "tests/student/student_course.hpp"

namespace cugrade {
namespace {

constexpr const char* kProgress = ".cugrade/progress.json";

}  // namespace

TEST_CASE_FIXTURE(StudentCourse,
                  "list shows the latest verdict on the files as they are, from any folder, with no nvcc") {
    const auto listed = [&] {
        const ProcessOptions process_options{path() / "exercises", {{"CUGRADE_NVCC", "/none"}}};
        return run_cugrade({"list", "--format", "json"}, process_options).json();
    };
    CHECK(listed().at("exercises").at(1).at("status") == "todo");
    check("0");
    write(kKernel, overrunning());
    check("2");
    const Json failing = listed();
    CHECK(failing.at("format") == 1);
    CHECK(failing.at("current") == "vector-add");
    CHECK(failing.at("exercises").at(1).at("score") == 4);
    run({"hint"});
    CHECK(run({"list"}).output ==
          "  ✓ 00-hello       pass       10/10      Hello, GPU\n"
          "> ✗ 02-vector-add  fail       4/10       Vector addition (1 of 3 hints seen)\n"
          "  · 08-matrix-add  to do                 Matrix addition\n"
          "\n"
          "[✓✗·]  1 of 3 exercises pass.\n");

    write(kKernel, overrunning() + "// " + path().string());
    CHECK(listed().at("exercises").at(1).at("status") == "unchecked");
    CHECK(listed().at("exercises").at(1).at("score").is_null());
    write("exercises/08-matrix-add/spec.yaml", "format: 1\nnonsense: 1\n");
    CHECK(listed().at("exercises").at(2).at("status") == "error");
}

TEST_CASE_FIXTURE(StudentCourse, "hint gives one more each time, and stops at the last") {
    const std::vector<std::string> hints = load_spec(path() / "exercises/02-vector-add/spec.yaml").hints;
    for (size_t call = 0; call <= hints.size(); ++call) {
        const std::string text = run({"hint", "vector-add"}).output;
        for (size_t place = 0; place < hints.size(); ++place) CHECK(contains(text, hints[place]) == (place <= call));
        CHECK(contains(text, "That was the last.") == (call + 1 >= hints.size()));
    }
    CHECK(!contains(run({"hint", "8"}).output, "Hint 2"));
    CHECK(read(".cugrade/.gitignore") == "*\n");
}

TEST_CASE_FIXTURE(StudentCourse,
                  "without an id, hint is for the folder one is in, or the work begun, or the first to do") {
    CHECK(contains(run({"hint"}).output, "for 02-vector-add"));
    CHECK(contains(run_cugrade({"hint"}, {.folder = path() / "exercises/00-hello"}).output, "for 00-hello"));
    write("exercises/08-matrix-add/kernel.cu", "begun");
    CHECK(contains(run({"hint"}).output, "for 08-matrix-add"));
}

TEST_CASE_FIXTURE(StudentCourse, "of several that were begun, hint and list take the one that was saved last") {
    const fs::path kernels[] = {write(kKernel, "begun"), write("exercises/08-matrix-add/kernel.cu", "begun")};
    auto time = fs::file_time_type::clock::now();
    for (const size_t saved : {1, 0}) {
        fs::last_write_time(kernels[saved], time += std::chrono::minutes(1));
        const std::string name = kernels[saved].parent_path().filename();
        CHECK(contains(run({"hint"}).output, "for " + name));
        CHECK(contains(run({"list"}).output, "> ✗ " + name));
    }
}

TEST_CASE_FIXTURE(StudentCourse, "changes made at the same time are all kept") {
    const Course course(path());
    const Exercise& exercise = course.find("2");
    std::vector<std::future<fs::path>> writers(8);
    for (std::future<fs::path>& writer : writers) {
        writer = std::async(std::launch::async, [&] {
            for (int round = 0; round < 20; ++round)
                StudentState(course).change(exercise, [](ExerciseProgress& notes) { ++notes.hints_shown; });
            return StudentState(course).back_up(exercise, "work");
        });
    }
    std::set<fs::path> backups;
    for (std::future<fs::path>& writer : writers) backups.insert(writer.get());
    CHECK(backups.size() == 8);
    CHECK(StudentState(course).read(exercise).hints_shown == 160);
}

TEST_CASE_FIXTURE(StudentCourse, "a damaged or newer progress file is named, and stays as it is") {
    const std::pair<std::string, std::string> files[] = {
        {"", "is damaged"},
        {R"({"format": 1, "exercises": {"02-vec)", "is damaged"},
        {"[1]", "is damaged"},
        {R"({"format": 1, "exercises": {"00-hello": {"hints_shown": -1, "passed": true}}})", "is damaged"},
        {R"({"format": 2, "other": 1})", "is from a newer cugrade"}};
    for (const auto& [content, cause] : files) {
        write(kProgress, content);
        const CompletedProcess hint = run({"hint", "2"});
        CHECK(hint.status == 2);
        CHECK(contains(hint.errors, kProgress + (" " + cause)));
        const CompletedProcess list = run({"list"});
        CHECK(contains(list.output, "08-matrix-add"));
        CHECK(contains(list.errors, cause));
        CHECK(read(kProgress) == content);
    }
}

TEST_CASE_FIXTURE(StudentCourse, "reset restores the stub, and keeps every version byte for byte") {
    const std::string stub = read(kKernel);
    const std::string backups = ".cugrade/backups/02-vector-add/";
    const std::string first(
        "\xff\xfe"
        "a\0\r\0\n\0",
        8);
    write(kKernel, first);
    CHECK(contains(run({"reset", "2"}).output, backups + "kernel-1.cu"));
    CHECK(read(kKernel) == stub);
    CHECK(contains(run({"reset", "2"}).output, "already"));
    write(kKernel, "second");
    run({"reset", "2"});
    CHECK(read(backups + "kernel-1.cu") == first);
    CHECK(read(backups + "kernel-2.cu") == "second");
    fs::remove(path() / kKernel);
    CHECK(run({"reset", "2"}).status == 0);
    CHECK(read(kKernel) == stub);
}

TEST_CASE_FIXTURE(StudentCourse, "reset changes nothing if it cannot keep a backup, or has nothing to restore") {
    write(kKernel, "work");
    write(".cugrade/backups", "in the way");
    CHECK(run({"reset", "2"}).status == 2);
    CHECK(run({"reset"}).status == 2);
    CHECK(read(kKernel) == "work");

    write("exercises/00-hello/kernel.cu", "work");
    fs::remove_all(path() / "solutions");
    CHECK(contains(run({"reset", "0"}).errors, ".stub.cu is missing"));
    CHECK(read("exercises/00-hello/kernel.cu") == "work");
}

TEST_CASE_FIXTURE(StudentCourse, "the solution is shown after a pass, from then on, and only where there is one") {
    const auto solution = [&] { return run({"solution", "2", "--backend", "sim"}); };
    const std::string stub = read(kKernel);
    for (const std::string& answer : {stub, overrunning()}) {
        write(kKernel, answer);
        const CompletedProcess refusal = solution();
        CHECK(refusal.status == 1);
        CHECK(refusal.output.empty());
    }
    write(kKernel, right());
    CHECK(contains(solution().output, right()));
    write(kKernel, stub);
    CHECK(contains(solution().output, right()));
    fs::remove_all(path() / "solutions");
    CHECK(contains(solution().errors, "has no solution to 02-vector-add"));
}

}  // namespace cugrade
