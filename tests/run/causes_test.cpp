#include "tests/run/running.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(Running, "a mistake in a kernel gives one error, which names its cause and its line") {
    struct Mistake {
        const char* name;
        const char* mark;
        const char* words;
    };
    constexpr Mistake kMistakes[] = {
        {"plain", "by-name", "The pointer is argument 1"},
        {"by-name", "by-name", "the name table does not give"},
        {"member", "member", "a member of argument 2"},
        {"stored", "stored", "stored on the device, in a buffer from cudaMalloc"},
        {"constant", "constant", "stored on the device, in constant_series"},
        {"far-row", "far-row", "should give 2,500,000,000"},
        {"far-step", "far-step", "should give 2,147,483,648"},
        {"unsigned", "unsigned", "The index should be -1"},
        {"quotient", "quotient", "division by zero"},
        {"remainder", "remainder", "division by zero"},
        {"return", "return", "read tile[3][0]"},
        {"past-tile", "past-tile", "wrote tile[4][0], but tile has 4 × 8 elements"},
        {"inside-if", "inside-if", "shuffle from an absent lane"},
        {"maximum", "maximum", "shuffle from an absent lane"},
        {"in-function", "in-function", "read element 80"},
        {"sunk", "sunk", "read element 80"},
    };
    const std::string file = program("causes.cu");
    for (const Mistake& mistake : kMistakes) {
        const CompletedProcess process = run({file}, {mistake.name});
        INFO(process);
        CHECK(process.status == 1);
        CHECK(contains(process.errors, mistake.words));
        CHECK(report()["findings"].size() == 1);
        CHECK(first_finding()["line"] == marked_line(file, mistake.mark));
    }
    // Here the return is not the cause, so it keeps its warning.
    CHECK(run({file}, {"halo"}).status == 1);
    CHECK(report()["findings"].size() == 2);
    CHECK(first_finding()["line"] == marked_line(file, "halo"));
}

TEST_CASE_FIXTURE(Running, "right code near those mistakes gets only the warning of a shuffle from an absent lane") {
    const std::string file = program("near_causes.cu");
    const CompletedProcess process = run({file});
    INFO(process);
    CHECK(process.status == 0);
    CHECK(process.output == "ok\n");
    CHECK(report()["findings"].size() == 1);
    CHECK(first_finding()["line"] == marked_line(file, "sum"));
}

}  // namespace cugrade
