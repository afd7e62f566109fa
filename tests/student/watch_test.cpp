#include <csignal>
#include <fstream>
#include <thread>

#include "grader/student/save_detector.hpp"
#include "harness/base/error.hpp"
#include "tests/student/student_course.hpp"

namespace cugrade {
namespace {

constexpr const char* kPrompt = "Watching for saves.";
constexpr const char* kEndless =
    "void solve(const float*, const float*, float*, int) { for (volatile int i;;) i = 0; }";

// How many looks it takes to see a save, or 0.
int looks_until_save(SaveDetector& detector) {
    for (int looks = 1; looks <= 2 * SaveDetector::kLooksAtAbsence; ++looks) {
        if (detector.look()) return looks;
    }
    return 0;
}

// Empty for a process that has ended.
std::string program_of(const fs::path& process) {
    std::error_code ended;
    return fs::read_symlink(process / "exe", ended).filename();
}

std::set<fs::path> descendants_of(pid_t ancestor) {
    std::multimap<fs::path, fs::path> children;
    for (const fs::path& process : fs::directory_iterator("/proc")) {
        std::ifstream status(process / "status");
        for (std::string word; status >> word;) {
            if (word == "PPid:" && status >> word) children.emplace("/proc/" + word, process);
        }
    }
    std::vector<fs::path> found = {"/proc/" + std::to_string(ancestor)};
    for (size_t next = 0; next < found.size(); ++next) {
        for (auto [child, end] = children.equal_range(found[next]); child != end; ++child)
            found.push_back(child->second);
    }
    return {found.begin() + 1, found.end()};
}

// All that the watch has started, once the student's code is being run.
std::set<fs::path> wait_for_worker(Process& watch) {
    while (!watch.try_wait()) {
        std::set<fs::path> processes = descendants_of(watch.id());
        for (const fs::path& process : processes) {
            if (program_of(process) == "cugrade-worker") return processes;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    throw Error("the watch has ended");
}

}  // namespace

TEST_CASE_FIXTURE(StudentCourse, "a save is seen once, however the editor makes it") {
    const Course course(path());
    const fs::path kernel = write(kKernel, "#include \"parts/size.h\"\nint a;\n");
    SaveDetector detector(course.find("2"));
    CHECK(looks_until_save(detector) == 0);

    SUBCASE("in place, with the same size and time") {
        const fs::file_time_type time = fs::last_write_time(kernel);
        std::ofstream(kernel) << "#include \"parts/size.h\"\nint b;\n";
        fs::last_write_time(kernel, time);
    }
    SUBCASE("by rename") { write(kKernel, "int c;"); }
    SUBCASE("by moving the old file away first") {
        fs::rename(kernel, kernel.string() + "~");
        for (int look = 0; look < 3; ++look) CHECK(!detector.look());
        write(kKernel, "int d;");
    }
    SUBCASE("by truncating, and writing in pieces") {
        std::ofstream file(kernel);
        for (int look = 0; look < 3; ++look) CHECK(!detector.look());
        file << "int " << std::flush;
        CHECK(!detector.look());
        file << "e;";
    }
    SUBCASE("of a header that was missing") { write("exercises/02-vector-add/parts/size.h", "int f;"); }
    CHECK(looks_until_save(detector) == 2);
    CHECK(looks_until_save(detector) == 0);
}

TEST_CASE_FIXTURE(StudentCourse, "a file that stays away is reported in the end, and an editor's own files never are") {
    const Course course(path());
    SaveDetector detector(course.find("2"));
    write("exercises/02-vector-add/.kernel.cu.swp", "x");
    CHECK(looks_until_save(detector) == 0);
    fs::remove(path() / kKernel);
    CHECK(looks_until_save(detector) > SaveDetector::kLooksAtAbsence);
}

TEST_CASE_FIXTURE(StudentCourse, "watch checks each save, loses none during a check, and moves on after a pass") {
    Screen screen = Screen::pipe();
    Process watch(shown_on(screen, cugrade_command({"watch", "2", "--backend", "sim", "--fresh"}, inside())));
    CHECK(contains(screen.until(kPrompt), "Next: read exercises/02-vector-add/README.md"));

    write(kKernel, overrunning());
    const std::string failure = screen.until(kPrompt);
    CHECK(contains(failure, "out-of-bounds read, with n = 1"));
    CHECK(!contains(failure, "\x1b"));

    fs::remove(path() / kKernel);
    CHECK(contains(screen.until(kPrompt), "exercises/02-vector-add/kernel.cu does not exist"));

    write(kKernel, kEndless);
    wait_for_worker(watch);
    write(kKernel, right());
    CHECK(contains(screen.until("On to 08-matrix-add."), "✓ 02-vector-add"));
    CHECK(contains(screen.until(kPrompt), "Next: read exercises/08-matrix-add/README.md"));

    write("exercises/08-matrix-add/kernel.cu", read_file(solution_of("08-matrix-add")));
    CHECK(contains(screen.until(kPrompt), "[✓✓✓]  3 of 3 exercises pass."));
}

TEST_CASE_FIXTURE(StudentCourse, "Ctrl-C in the middle of a check leaves no process behind") {
    write(kKernel, kEndless);
    Screen screen = Screen::pipe();
    // Under a shell that stays, or the test's own Process would clean up after it.
    Command command = shown_on(screen, cugrade_command({"watch", "2", "--backend", "sim", "--fresh"}, inside()));
    command.arguments.insert(
        command.arguments.begin(),
        {"/bin/bash", "-c", R"("$@" & echo "$!"; wait $!; echo "status $?"; exec sleep 600)", "-"});
    Process parent(command);
    const pid_t watch = std::stoi(screen.until("\n"));
    const std::set<fs::path> started = wait_for_worker(parent);
    ::kill(watch, SIGINT);
    screen.until("status ");
    CHECK(screen.until("\n") == "0\n");
    for (const fs::path& process : started) CHECK(program_of(process) == "");
}

TEST_CASE_FIXTURE(StudentCourse, "watch refuses at once what no save could mend") {
    CHECK(contains(run({"watch", "vector-ad"}).errors, "Did you mean `vector-add`?"));
    CHECK(run_cugrade({"watch"}, {path(), {{"CUGRADE_NVCC", "/none"}}}).status == 2);
}

}  // namespace cugrade
