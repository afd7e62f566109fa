// Whatever befalls a run, the same command ends with the same marks.
#include <algorithm>
#include <csignal>
#include <set>

#include "tests/grading/small_class.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

struct SlowClass : SmallClass {
    SlowClass() : SmallClass({"add", "sum"}) {
        for (const char* id : {"add", "sum"}) hand_in("s001", id, class_kernel("dawdles.cu"));
    }

    size_t evidence_count() const {
        std::error_code none_yet;
        const fs::directory_iterator files(path("out/cugrade-data/evidence"), none_yet);
        return std::count_if(begin(files), end(files),
                             [](const fs::path& file) { return file.extension() == ".runs"; });
    }
};

}  // namespace

TEST_CASE("kill -9 leaves no process, and the next run does only what is left") {
    const SlowClass school;
    const BackgroundRun killed(school, {"--jobs", "1"});
    std::vector<pid_t> guests;
    REQUIRE(eventually([&] { return school.evidence_count() == 1 && !(guests = school.processes("guest")).empty(); }));
    // Frozen, they cannot just run to their end.
    for (const char* name : {"cugrade-worker", "guest", "cugrade-instructor"}) {
        for (const pid_t id : school.processes(name)) ::kill(id, SIGSTOP);
    }
    ::kill(killed.id(), SIGKILL);
    CHECK(killed.wait().status == 128 + SIGKILL);
    CHECK(eventually([&] { return school.processes().empty() && ::kill(guests[0], 0) != 0; }));

    const fs::path draft = school.write("out/results/s001.json.part77", "{");
    const Json summary = school.grade();
    CHECK(summary["files_run"] == 1);
    CHECK(summary["students"][0]["total"] == 20);
    CHECK(!fs::exists(draft));
}

TEST_CASE("a signal from outside is not the student's failure") {
    const SlowClass school;
    const BackgroundRun run(school, {"--exercise", "add"});
    std::set<pid_t> struck;
    const auto strike = [&](const char* name, size_t count) {
        REQUIRE(eventually([&] {
            for (const pid_t id : school.processes(name)) {
                if (struck.size() < count && struck.insert(id).second) ::kill(id, SIGTERM);
            }
            return struck.size() == count;
        }));
    };
    // The worker itself gives the guest a second try.
    SUBCASE("the student's program") { strike("guest", 2); }
    SUBCASE("the worker") { strike("cugrade-worker", 1); }
    SUBCASE("the step") { strike("cugrade-instructor", 1); }
    const CompletedProcess process = run.wait();
    CHECK_MESSAGE(process.status == 0, process);
    CHECK(school.result("s001")["score"] == 10);
}

TEST_CASE("a second run on one folder waits for the first") {
    const SlowClass school;
    const BackgroundRun first(school);
    REQUIRE(eventually([&] { return !school.processes("guest").empty(); }));
    ::kill(first.id(), SIGSTOP);
    const BackgroundRun second(school);
    CHECK(eventually([&] { return contains(second.errors(), "another run is using"); }));
    ::kill(first.id(), SIGCONT);
    CHECK(first.wait().json()["files_run"] == 2);
    CHECK(second.wait().json()["files_run"] == 0);
}

TEST_CASE("a disk that fills at any point costs no one a mark") {
    SmallClass school;
    school.hand_in("s001", "add", right_file());
    school.hand_in("s002", "add", overrunning_file());
    school.grade();
    const std::string grades = school.grades();

    // The folder gets a little more room each time, until all fits.
    school.out = "disk/out";
    fs::create_directory(school.path("disk"));
    Command command = cugrade_command(school.words(), school.process_options());
    const std::string script = R"(mount -t tmpfs -o size=4k small disk || exit
for size in $(seq 8 8 400); do
    mount -o remount,size=${size}k disk
    "$@" >/dev/null && exec cat disk/out/grades.csv
    [ $? = 2 ] && { [ ! -e disk/out/grades.csv ] || cmp disk/out/grades.csv out/grades.csv >&2; } || exit 1
done)";
    const Words isolate = {"/usr/bin/env", "unshare", ::geteuid() == 0 ? "-m" : "-rm"};
    Words probe = isolate;
    probe.insert(probe.end(), {"mount", "-t", "tmpfs", "small", school.path("disk")});
    if (!capture({.arguments = probe}).status.succeeded()) skip_test("this system lets a test mount no small disk");
    command.arguments.insert(command.arguments.begin(), {"sh", "-c", script, "sh"});
    command.arguments.insert(command.arguments.begin(), isolate.begin(), isolate.end());
    const Captured filled = capture(command);
    INFO(filled.errors);
    CHECK(contains(filled.errors, "cugrade-data/evidence"));
    CHECK(contains(filled.errors, "No space left on device"));
    CHECK(filled.output == grades);
}

}  // namespace cugrade
