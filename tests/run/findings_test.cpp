#include <csignal>

#include "tests/run/running.hpp"
#include "tests/support/screen.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(Running, "each kind of mistake is reported on stderr, with its line") {
    const std::pair<std::string, std::string> mistakes[] = {{"overrun", "out-of-bounds"},
                                                            {"misalign", "misaligned-access"},
                                                            {"race", "data-race"},
                                                            {"accumulate", "uninitialized-read"},
                                                            {"diverge", "barrier-divergence"},
                                                            {"insist", "crash"},
                                                            {"huge-block", "invalid-launch"},
                                                            {"dereference", "crash"},
                                                            {"free-twice", "invalid-api-call"},
                                                            {"leak", "leak"}};
    const std::string file = program("faults.cu");
    for (const auto& mistake : mistakes) {
        const CompletedProcess process = run({file}, {mistake.first});
        INFO(mistake.first, "\n", process);
        const bool is_harmless = mistake.second == "leak";
        const int line = marked_line(file, mistake.first);
        CHECK(process.status == (is_harmless ? 0 : 1));
        CHECK(process.output == "started\n");
        CHECK(contains(process.errors, "faults.cu:" + std::to_string(line)));
        CHECK(first_finding()["kind"] == mistake.second);
        CHECK(first_finding()["severity"] == (is_harmless ? "warning" : "error"));
        CHECK(first_finding()["line"] == line);
    }
    CHECK(run({file}, {"none"}).status == 0);
    CHECK(report()["findings"].empty());
}

TEST_CASE_FIXTURE(Running,
                  "Ctrl-C or kill ends a program that goes on for ever, and what was found so far is reported") {
    const std::string file = program("faults.cu");
    for (const auto& [mistake, signal] :
         {std::pair("endless-kernel", SIGINT), {"endless-host", SIGINT}, {"endless-kernel", SIGTERM}}) {
        Screen screen = Screen::pipe();
        Command start = shown_on(screen, cugrade_command(command({file}, {mistake}), {.folder = scratch.path()}));
        // The tests may themselves be a background job, which ignores the signal.
        start.arguments.insert(start.arguments.begin(), {"/usr/bin/env", "--default-signal=INT"});
        Process running(start);
        screen.until("half way\n");
        if (signal == SIGTERM) CHECK(contains(screen.until(" so far"), "cugrade: launch 2, "));
        ::kill(running.id(), signal);
        CHECK(contains(screen.until("cugrade: interrupted"), "out-of-bounds"));
        CHECK(running.wait().signal == signal);
        CHECK(first_finding()["line"] == marked_line(file, "overrun"));
        CHECK(report()["exit_status"] == 128 + signal);
        CHECK(!contains(report().dump(), "crash"));
    }
}

TEST_CASE_FIXTURE(Running, "a program that does not compile gives status 1 and the line") {
    write_file(path("broken.cu"), "int main() {\n    return undeclared;\n}\n");
    CHECK(run({"broken.cu"}).status == 1);
    CHECK(first_finding()["kind"] == "compile-error");
    CHECK(first_finding()["line"] == 2);
}

TEST_CASE_FIXTURE(Running, "a race that the optimiser made is dropped, by a second run that leaves no trace") {
    const CompletedProcess process = run_in_shell(R"(echo 5 > input; "$@" < input)", {program("moved_load.cu")});
    INFO(process);
    CHECK(process.status == 0);
    CHECK(report()["findings"].empty());
    CHECK(process.output == "once\n");
    CHECK(read_file(path("c.log")) == "once\n");
    CHECK(read_file(path("c++.log")) == "once\n");
}

TEST_CASE_FIXTURE(Running, "a real race survives the second run") {
    CHECK(run_in_shell(R"(echo 6 > input; "$@" < input)", {program("moved_load.cu")}).status == 1);
    CHECK(first_finding()["kind"] == "data-race");
}

TEST_CASE_FIXTURE(Running, "a doubtful race is a warning if the second run needs input that is gone") {
    CHECK(run_in_shell(R"(echo 6 | "$@")", {program("moved_load.cu")}).status == 0);
    CHECK(first_finding()["kind"] == "data-race");
    CHECK(first_finding()["severity"] == "warning");
}

}  // namespace cugrade
