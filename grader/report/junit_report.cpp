#include "grader/report/junit_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/report/exercise_text.hpp"
#include "grader/report/finding_text.hpp"
#include "grader/report/html.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct TestCase {
    std::string_view name;     // The same on every run, since merge requests compare by it.
    std::string_view element;  // "failure", "error", "skipped", or "system-out" for a pass.
    std::string message;
    std::string text;  // GitLab shows only this.
};

// U+FFFE and U+FFFF are valid UTF-8, but XML forbids them.
std::string xml_text(std::string_view text) {
    return replace_all(replace_all(html_text(text), "\xef\xbf\xbe", "\\ufffe"), "\xef\xbf\xbf", "\\uffff");
}

TestCase verdict_case(const ExerciseResult& result, bool strict) {
    TestCase test{"check", "failure", std::string(name_of(result.verdict)), exercise_text(result)};
    if (result.verdict == Verdict::Pass) {
        test.element = "system-out";
    } else if (result.verdict == Verdict::Error) {
        test.element = "error";
        test.message = kNoVerdict;
    } else if (result.verdict == Verdict::Todo) {
        if (!strict) test.element = "skipped";
    } else if (!result.findings.empty()) {
        test.message = finding_summary(result.findings[0]);
    }
    return test;
}

std::string case_xml(const ExerciseResult& result, const TestCase& test) {
    constexpr size_t kLongestMessage = 200;
    const std::string message = test.element == "system-out"
                                    ? ""
                                    : fmt::format(" message=\"{}\"", xml_text(clipped(test.message, kLongestMessage)));
    return fmt::format(
        "    <testcase classname=\"{0}\" name=\"{1}\" file=\"{2}\">\n      <{3}{4}>{5}</{3}>\n    </testcase>\n",
        xml_text(result.name), test.name, xml_text(result.file), test.element, message, xml_text(test.text));
}

std::string count_attributes(const std::vector<TestCase>& tests) {
    const auto count = [&](std::string_view element) {
        return std::count_if(tests.begin(), tests.end(), [&](const TestCase& test) { return test.element == element; });
    };
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests.size(), count("failure"),
                       count("error"), count("skipped"));
}

}  // namespace

std::string junit_report(const std::vector<ExerciseResult>& results, bool strict) {
    std::vector<TestCase> all;
    std::string suites;
    for (const ExerciseResult& result : results) {
        std::vector<TestCase> tests = {verdict_case(result, strict)};
        if (result.unmeasured > 0)
            tests.push_back({"unmeasured points", "skipped", "unmeasured", unmeasured_text(result)});
        suites += fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(result.name), count_attributes(tests));
        for (const TestCase& test : tests) suites += case_xml(result, test);
        suites += "  </testsuite>\n";
        all.insert(all.end(), tests.begin(), tests.end());
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cugrade\" {}>\n{}</testsuites>\n",
        count_attributes(all), suites);
}

}  // namespace cugrade
