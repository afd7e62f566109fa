#include "tests/run/running.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(Running, "a missing wait is one data race with both lines, and the wait mends it") {
    const std::string file = program("streams.cu");
    const std::string source = read_file(file);
    for (const std::string name :
         {"event-joins",          "event-too-early", "default-stream-joins", "non-blocking",     "per-thread",
          "device-copy",          "constant",        "interleaved",          "long-queue",       "free-in-stream",
          "other-stream-awaited", "half-a-page",     "source-in-use",        "managed-variable", "asynchronous-fill",
          "registered",           "query",           "system-calls",         "unused-constant",  "unused-variable",
          "allocation-joins",     "strings"}) {
        const CompletedProcess right = run({file}, {name});
        INFO(name, "\n", right);
        CHECK(right.output == "ok\n");
        CHECK(right.errors.empty());

        const CompletedProcess wrong = run({file}, {name, "wrong"});
        INFO(wrong);
        CHECK(wrong.status == 1);
        CHECK(report()["findings"].size() == 1);
        const Json finding = first_finding();
        CHECK(finding["kind"] == "data-race");
        CHECK(finding["line"] == marked_line(file, contains(source, "// " + name) ? name : "reads"));
        CHECK(finding["related"]["line"] == marked_line(file, "before " + name));
    }
}

TEST_CASE_FIXTURE(Running, "kernels and host code that keep their own order are clean") {
    for (const std::string name : {"default-stream", "ordinary-memory", "atomics-and-locks", "flag", "conversation",
                                   "host-function", "own-signal-handler", "busy-threads", "every-byte"}) {
        const CompletedProcess process = run({program("streams.cu")}, {name});
        INFO(name, "\n", process);
        CHECK(process.output == "ok\n");
        CHECK(process.errors.empty());
    }
}

TEST_CASE_FIXTURE(Running, "a per-thread default stream waits for its own work, and for no other stream") {
    const Words options = {program("streams.cu"), "--default-stream", "per-thread"};
    CHECK(run(options, {"device-copy"}).status == 0);
    CHECK(run(options, {"default-stream"}).status == 1);
    CHECK(first_finding()["kind"] == "data-race");
    CHECK(first_finding()["line"] == marked_line(options[0], "default-stream."));
}

TEST_CASE_FIXTURE(Running, "the cause of a mistake in host code is named") {
    struct Mistake {
        const char* name;
        const char* kind;
        const char* severity;
        const char* words;
        const char* mark = name;
    };
    const std::string file = program("host_mistakes.cu");
    for (const Mistake& mistake : std::initializer_list<Mistake>{
             {"short-upload", "uninitialized-read", "error", "only the first 1,000 bytes", "unset"},
             {"pointer-size", "uninitialized-read", "error", "sizeof of a pointer", "unset"},
             {"short-download", "invalid-api-call", "warning", "sizeof"},
             {"short-grid", "unwritten-output", "warning", "bytes 3,072 to 3,999"},
             {"half-set", "uninitialized-read", "error", "element 500 of a buffer from cudaMallocManaged", "unset"},
             {"unset-sum", "uninitialized-read", "error", "nothing had written"},
             {"much-shared", "invalid-launch", "error", "cudaFuncSetAttribute"},
             {"early-time", "invalid-api-call", "warning", "cudaErrorNotReady"},
             {"negative-size", "invalid-api-call", "warning", "-1,990,967,296"},
             {"free-device", "crash", "error", "cudaFree"},
             {"delete-managed", "crash", "error", "cudaMallocManaged to free or delete"},
             {"no-wait", "invalid-api-call", "warning", "without waiting for the kernel add_up"}}) {
        const CompletedProcess process = run({file}, {mistake.name});
        INFO(std::string(mistake.name), "\n", process);
        CHECK(!contains(process.output, "wrong"));
        CHECK(first_finding()["kind"] == mistake.kind);
        CHECK(first_finding()["severity"] == mistake.severity);
        CHECK(first_finding()["line"] == marked_line(file, mistake.mark));
        CHECK(contains(process.errors, mistake.words));
    }
    const CompletedProcess right = run({file}, {"none"});
    CHECK(right.output == "ok\n");
    CHECK(right.errors.empty());
}

}  // namespace cugrade
