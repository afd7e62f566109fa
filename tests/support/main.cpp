// doctest can skip a test only before it starts. This main lets a running test do so: see skip.hpp.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

// No std::exception, so that the code under test does not catch it.
struct Skip {};

struct SkipState {
    bool case_is_skipped = false;
    bool skip_was_thrown = false;  // In this pass through the case. doctest makes one pass for each subcase.
    bool other_was_thrown = false;
    unsigned skipped_cases = 0;
    unsigned wrongly_failed_cases = 0;  // doctest counts a Skip as a failure, like any exception.
    unsigned failed_cases = 0;
} state;

class SkipReporter : public doctest::ConsoleReporter {
public:
    using ConsoleReporter::ConsoleReporter;

    void test_case_start(const doctest::TestCaseData& test) override {
        state.case_is_skipped = state.skip_was_thrown = state.other_was_thrown = false;
        ConsoleReporter::test_case_start(test);
    }

    void test_case_reenter(const doctest::TestCaseData& test) override {
        state.skip_was_thrown = false;
        ConsoleReporter::test_case_reenter(test);
    }

    void test_case_exception(const doctest::TestCaseException& exception) override {
        if (state.skip_was_thrown && !exception.is_crash) return;
        state.other_was_thrown = true;
        ConsoleReporter::test_case_exception(exception);
    }

    void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
        if (state.case_is_skipped && !state.other_was_thrown && stats.numAssertsFailedCurrentTest == 0) {
            ++state.skipped_cases;
            if (!stats.testCaseSuccess) ++state.wrongly_failed_cases;
        } else {
            ConsoleReporter::test_case_end(stats);
        }
    }

    void test_run_end(const doctest::TestRunStats& counted) override {
        doctest::TestRunStats stats = counted;
        stats.numTestCasesPassingFilters -= state.skipped_cases;
        stats.numTestCasesFailed -= state.wrongly_failed_cases;
        state.failed_cases = stats.numTestCasesFailed;
        ConsoleReporter::test_run_end(stats);
    }
};

}  // namespace

void skip_part(const std::string& reason) {
    state.case_is_skipped = true;
    std::cout << "skipped: " << reason << '\n';  // scripts/build collects these lines.
}

void skip_test(const std::string& reason) {
    skip_part(reason);
    state.skip_was_thrown = true;
    throw Skip();
}

}  // namespace cugrade

int main(int count, char** words) {
    using namespace cugrade;
    doctest::registerReporter<SkipReporter>("with-skips", 0, true);
    doctest::Context context;
    context.addFilter("reporters", "with-skips");
    context.applyCommandLine(count, words);
    const int status = context.run();
    if (state.skipped_cases == 0) return status;
    return state.failed_cases > 0 ? EXIT_FAILURE : kSuiteSkipped;
}
