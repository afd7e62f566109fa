// The report formats, on results that no compiler had to make.
#include <doctest/doctest.h>

#include <algorithm>

#include "grader/report/exercise_text.hpp"
#include "grader/report/report.hpp"
#include "grader/student/classroom50.hpp"
#include "harness/base/text.hpp"
#include "tests/platforms/external_tools.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {
namespace {

size_t occurrences(const std::string& text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

ExerciseResult failure_saying(const std::string& words) {
    return {.name = words,
            .file = words,
            .verdict = Verdict::Fail,
            .max_score = 10,
            .findings = {{.message = words, .where = {words, 7}, .title = words, .hint = words, .case_name = words}},
            .printed = words,
            .printed_case = words};
}

std::string awkward_text() {
    std::string text =
        "]]></pre>\n\n# x\n```\n::error::x\r::error::y ##[error]z%0A,line=9:\xef\xbf\xbe\xef\xbf\xbf\xed\xa0\x80";
    for (int byte = 0; byte < 256; ++byte) text += static_cast<char>(byte);
    return text;
}

const std::vector<ExerciseResult> kNoFailures = {
    {.name = "timed",
     .verdict = Verdict::Pass,
     .score = 8,
     .max_score = 10,
     .unmeasured = 2,
     .why_unmeasured = "no GPU"},
    {.name = "stub", .verdict = Verdict::Todo, .max_score = 10},
    {.name = "broken", .verdict = Verdict::Error, .max_score = 10, .error = "nvcc is gone"},
    {.name = "beyond",
     .verdict = Verdict::Error,
     .max_score = 10,
     .findings = {{.kind = Kind::Unsupported, .message = "cugrade lacks this", .where = {"kernel.cu", 4}}}}};

TEST_CASE("JUnit parses whatever a student prints or names a file") {
    need_external_tools();
    const TemporaryCourse folder;
    std::string large;
    while (large.size() < 100'000) large += "é€😀";
    const fs::path file = folder.write(
        "report.xml",
        junit_report({failure_saying(awkward_text()), failure_saying(large), failure_saying("a<b&\"")}, false));
    CHECK(xpath(file, "count(//testcase/failure)") == "3");
    CHECK(xpath(file, "//testsuite[3]/testcase/@file") == "a<b&\"");
    CHECK(contains(xpath(file, "//testsuite[1]//failure"), "]]></pre>"));
}

TEST_CASE("in JUnit, unmeasured points, errors and stubs are not failures") {
    need_external_tools();
    const TemporaryCourse folder;
    const fs::path file = folder.write("report.xml", junit_report(kNoFailures, false));
    CHECK(xpath(file, "concat(count(//failure), count(//error), count(//skipped))") == "022");
    CHECK(xpath(file, "concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)") == "5022");
    CHECK(contains(xpath(file, "//testcase[@classname='timed']/skipped"), "2 points are unmeasured"));
    CHECK(contains(xpath(file, "//testcase[@classname='broken']/error"), "nvcc is gone"));
    folder.write("report.xml", junit_report(kNoFailures, true));
    CHECK(xpath(file, "//testcase[failure]/@classname") == "stub");
}

TEST_CASE("on GitHub, unmeasured points, errors and stubs are not failures") {
    const std::string commands = github_annotations(kNoFailures, fs::current_path(), false);
    CHECK(occurrences(commands, "::error") == 0);
    CHECK(occurrences(commands, "::warning") == 2);
    CHECK(occurrences(commands, kNoVerdict) == 2);
    CHECK(occurrences(commands, "::notice") == 2);
    CHECK(contains(github_annotations(kNoFailures, fs::current_path(), true), "::error title=Still to do::stub\n"));
    const std::string summary = markdown_report(kNoFailures, 100'000);
    CHECK(contains(summary, "8 of 18 points"));
    CHECK_FALSE(contains(summary, "❌"));
}

TEST_CASE("an annotation is one line, with its properties escaped and its path from the repository's root") {
    CHECK(github_annotations({failure_saying("a,b:c%\nd")}, fs::current_path().parent_path(), false)
              .starts_with("::error file=" + fs::current_path().filename().string() +
                           "/a%2Cb%3Ac%25%0Ad,line=7,title=a%2Cb%3Ac%25%0Ad%3A "));
    const std::string commands = github_annotations({failure_saying(awkward_text())}, "/", false);
    CHECK(obeyed_commands(commands).size() == 1);
    CHECK(occurrences(commands.substr(0, commands.find("::", 2)), ",") == 2);
    CHECK_FALSE(contains(commands + github_log_text({failure_saying(awkward_text())}), "##["));
}

TEST_CASE("within the limit of ten, each exercise's leading finding comes before any other") {
    std::vector<ExerciseResult> results(12, failure_saying("leads"));
    for (ExerciseResult& result : results)
        result.findings.push_back({.kind = Kind::Leak, .message = "follows", .where = {"kernel.cu", 9}});
    const std::string commands = github_annotations(results, "/", false);
    CHECK(obeyed_commands(commands).size() == 10);
    CHECK_FALSE(contains(commands, "follows"));
    CHECK(contains(github_annotations({results[0]}, "/", false), "follows"));
}

TEST_CASE("a student's text stays inside the summary's table cell and block") {
    const std::string summary = markdown_report({failure_saying(awkward_text())}, 100'000);
    CHECK(occurrences(summary, "<") == 2);
    const std::string outside = summary.substr(0, summary.find("<pre>"));
    CHECK(occurrences(outside, "|") == 15);
    CHECK(occurrences(outside, "\n#") == 1);
    CHECK(outside.find_first_of("`*[\\") == std::string::npos);
    CHECK(summary.ends_with("</pre>\n"));
}

TEST_CASE("a summary keeps to its limit, and is cut between blocks") {
    const std::vector<ExerciseResult> results(40, failure_saying(std::string(10'000, '<')));
    const std::string summary = markdown_report(results, 1 << 20);
    CHECK(summary.size() <= 1 << 20);
    CHECK(occurrences(summary, "❌") == 40);
    CHECK(occurrences(summary, "<pre>") == occurrences(summary, "</pre>"));
    CHECK(contains(summary, "no room"));
}

TEST_CASE("clipping never splits a character") {
    CHECK(clipped("ab€€€", 11) == "ab€€€");
    CHECK(clipped("ab€€€", 10) == "ab€…");
    CHECK(clipped("\x01\x01", 7) == "\\x01…");
}

TEST_CASE("whole points are the nearest, but full only for full marks") {
    const auto whole = [](double score, double max_score, double unmeasured) {
        const WholePoints points = whole_points({.score = score, .max_score = max_score, .unmeasured = unmeasured});
        return std::to_string(points.score) + "/" + std::to_string(points.max_score);
    };
    CHECK(whole(3.5, 10, 0) == "4/10");
    CHECK(whole(9.8, 10, 0) == "9/10");
    CHECK(whole(7.4, 10, 2.6) == "7/7");
    CHECK(whole(0.25, 0.25, 0) == "1/1");
    CHECK(whole(0, 0.25, 0) == "0/1");
    CHECK(whole(0, 0, 0) == "0/0");
}

TEST_CASE("an error message cannot forge a command, on either stream") {
    const std::string forged = "x\n::error::forged\n##[error]forged";
    const TemporaryCourse course;
    course.hand_out("02-vector-add");
    const ProcessOptions process_options = {course.path(), {{"GITHUB_STEP_SUMMARY", course.path() / "no/such/folder"}}};
    for (const std::vector<std::string>& words : {std::vector<std::string>{forged}, {"2", "--file", forged}}) {
        std::vector<std::string> arguments = {"check", "--format", "github"};
        arguments.insert(arguments.end(), words.begin(), words.end());
        const CompletedProcess process = run_cugrade(arguments, process_options);
        INFO(process);
        CHECK(process.status == 2);
        CHECK(process.errors.empty());
        CHECK(contains(process.output, "\n::error::forged\n"));
        const std::vector<std::string> commands = obeyed_commands(process.output);
        CHECK(std::all_of(commands.begin(), commands.end(),
                          [](const std::string& command) { return command.starts_with("::warning title=02-"); }));
    }
}

TEST_CASE("the summary is added to what the step wrote, within GitHub's limit, and each run has its own token") {
    const TemporaryCourse course;
    course.hand_out("02-vector-add");
    const std::string earlier((1 << 20) - 100, 'x');
    const fs::path summary = course.write("summary", earlier);
    const auto first_line = [&] {
        return split(
            run_cugrade({"check", "--format", "github"}, {course.path(), {{"GITHUB_STEP_SUMMARY", summary}}}).output,
            '\n')[0];
    };
    const std::string first = first_line();
    CHECK(first_line() != first);
    CHECK(read_file(summary).starts_with(earlier + "\n"));
    CHECK(fs::file_size(summary) <= 1 << 20);
}

}  // namespace
}  // namespace cugrade
