// What host code may and may not do, and what cugrade lacks.
#include "tests/check/faulty_host_code.hpp"

namespace cugrade {

TEST_CASE("each fault gets its own finding") {
    struct Expected {
        std::string fault;
        std::string kind;
        std::string words;
        bool names_line = false;
    };
    const Expected table[] = {
        {"read a device pointer", "crash", "dereferenced a device pointer: in ", true},
        {"write a device pointer", "crash", "dereferenced a device pointer: out ", true},
        {"leave", "crash", "left with status 0 before solve returned"},
        {"abort", "crash", "aborted"},
        {"kill itself", "crash", "signal 9", true},
        {"terminate itself", "crash", "signal 15", true},
        {"close its connection", "forbidden", "closed the connection"},
        {"open a file", "forbidden", "the system call open", true},
        {"make a socket", "forbidden", "the system call socket", true},
        {"start a process", "forbidden", "the system call clone", true},
        {"take 3 GiB on the host", "limit", "2 GiB"},
        {"take 3 GiB on the device", "limit", "An allocation of 3 GiB failed"},
        {"take too many buffers", "limit", "2,000 buffers"},
        {"launch without end", "timeout", "20,000 launches"},
        {"sleep without end", "timeout", "host code in solve was still running"},
    };
    for (const Expected& expected : table) {
        const FaultyHostCode faulty(expected.fault);
        const Checked checked = faulty.check();
        INFO(expected.fault, "\n", checked);
        CHECK(checked.process.status == 1);
        CHECK(checked.status() == "fail");
        CHECK(checked.result.at("score") == 0);
        CHECK(checked.error_kinds().at(0) == expected.kind);
        CHECK(contains(checked.message(expected.kind), expected.words));
        if (expected.names_line) CHECK(checked.finding(expected.kind).at("line") == faulty.line);
        CHECK(!fs::exists(faulty.course.path() / "made-by-solve.txt"));
    }
}

TEST_CASE("in a big case, a host loop that never ends fails, and one that only takes long does not") {
    const FaultyHostCode twice("nothing");
    const std::string kinds[] = {"timeout", "timeout", "timeout", "too-slow", "too-slow"};
    for (size_t loop = 0; loop < std::size(kinds); ++loop) {
        twice.course.write("exercises/twice/spec.yaml", R"(format: 1
title: Twice
correctness: {points: 1, cases: [{n: 8000}]}
boundaries: {points: 1, cases: [{n: 25000}]}
arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n]}
  - {name: n, type: int}
  - {name: loop, type: int, default: )" + std::to_string(loop) +
                                                            "}\n");
        const Checked checked = check_file("twice", kernel_named("long_host_loops.cu"), "sim", twice.course.inside());
        INFO(loop, "\n", checked);
        CHECK(checked.error_kinds() == std::vector{kinds[loop]});
        CHECK(checked.result.at("score") == 1);
    }
}

TEST_CASE("an unsupported call or instruction is named, and is an error rather than a failure") {
    const std::pair<std::string, std::string> table[] = {{"share with another process", "cudaIpcGetMemHandle"},
                                                         {"reach suq", "suq"}};
    for (const auto& entry : table) {
        const Checked checked = FaultyHostCode(entry.first).check();
        INFO(checked);
        CHECK(checked.process.status == 2);
        CHECK(checked.status() == "error");
        CHECK(contains(checked.message("unsupported"), entry.second));
    }
}

TEST_CASE("what is never reached does no harm") {
    for (const char* fault : {"nothing", "pass suq by"}) {
        const Checked checked = FaultyHostCode(fault).check();
        INFO(checked);
        CHECK(checked.status() == "pass");
        CHECK(checked.result.at("findings").empty());
    }
}

TEST_CASE("what solve prints is quoted in the JSON, and reaches neither stream by itself") {
    const Checked checked = FaultyHostCode("print").check();
    INFO(checked);
    CHECK(checked.status() == "pass");
    CHECK(contains(checked.result.at("printed").get<std::string>(), "{\"status\": \"fail\"}\n"));
    CHECK(contains(checked.result.at("printed").get<std::string>(), "on stderr\n"));
    CHECK(!contains(checked.process.errors, "on stderr"));
}

TEST_CASE("ordinary host code passes: threads, clocks, streams, local time and a main of its own") {
    const Checked checked =
        check_file("twice", kernel_named("right_host_code.cu"), "sim", FaultyHostCode("nothing").course.inside());
    INFO(checked);
    CHECK(checked.status() == "pass");
    CHECK(checked.result.at("findings").empty());
    CHECK(checked.result.at("printed") == "year 2001, clock runs\n");
}

}  // namespace cugrade
