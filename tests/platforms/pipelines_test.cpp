// The handout's two CI files. Their steps are read from a clone of what was pushed, and run there.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "grader/course/spec/field.hpp"
#include "tests/platforms/sample_assignment.hpp"

namespace cugrade {
namespace {

// Returns the last step's reply. Actions of GitHub's own, which check out and cache, are passed over.
CompletedProcess run_github_job(const Field& job, const ProcessOptions& process_options) {
    CompletedProcess process;
    for (const Field& step : job.at("steps").items()) {
        INFO(process);
        REQUIRE(process.status == 0);
        if (const Field* script = step.find("run")) process = run_script(script->text(), process_options);
    }
    return process;
}

CompletedProcess run_gitlab_job(const Field& pipeline, const std::string& name, ProcessOptions process_options) {
    const Field& job = pipeline.at(name);
    for (const Field& variable : job.at("variables").children)
        process_options.environment[variable.key] = variable.text();
    std::string script = "set -o pipefail\n";
    for (const Field& line : pipeline.at(job.at("extends").text()).at("script").items()) script += line.text() + "\n";
    return run_script(script, process_options);
}

TEST_CASE("GitHub Actions annotates the failing line, and obeys nothing that the student prints") {
    const TemporaryCourse runner;
    const fs::path workspace = runner.path() / "work/lab";
    assignment().check_out(workspace);
    const Field workflow = read_yaml(workspace / ".github/workflows/check.yml");
    CHECK(workflow.at("jobs").at("gpu").at("if").text() == "vars.CUGRADE_GPU_RUNNER != ''");

    for (const Field& job : workflow.at("jobs").children) {
        ProcessOptions process_options = assignment().offline(workspace);
        const fs::path summary = runner.write("summary", "");
        process_options.environment["GITHUB_STEP_SUMMARY"] = summary;
        const CompletedProcess process = run_github_job(job, process_options);
        INFO(job.key, ": ", process);
        CHECK(process.status == 1);
        CHECK(process.errors.empty());
        CHECK(contains(process.output, "::notice::forged"));
        const std::vector<std::string> commands = obeyed_commands(process.output);
        REQUIRE(commands.size() >= 2);
        CHECK(commands[0].starts_with(
            fmt::format("::error file=exercises/02-vector-add/kernel.cu,line={},", kFaultyLine)));
        CHECK(commands[1] == "::notice title=Still to do::07-grid-stride");
        for (const std::string& command : commands) CHECK_FALSE(contains(command, "forged"));
        CHECK(contains(read_file(summary), "| 01-first-kernel | ✅ pass | 10/10 |"));
        CHECK(contains(read_file(summary), "&lt;/pre&gt;"));
    }
    CHECK(must_run("git status --porcelain", assignment().offline(workspace)).empty());
}

TEST_CASE("GitLab CI leaves a JUnit report that parses, and tells a failure from an error") {
    const TemporaryCourse runner;
    const fs::path project = runner.path() / "builds/course/lab";
    assignment().check_out(project);
    const Field pipeline = read_yaml(project / ".gitlab-ci.yml");
    const Field& shared = pipeline.at(".check");
    const fs::path report = project / shared.at("artifacts").at("reports").at("junit").text();
    CHECK(pipeline.at("gpu").at("rules").items().at(0).at("if").text() == "$CUGRADE_GPU_RUNNER");

    for (const char* job : {"simulator", "gpu"}) {
        fs::remove(report);
        const CompletedProcess process = run_gitlab_job(pipeline, job, assignment().offline(project));
        INFO(job, ": ", process);
        CHECK(process.status == 1);
        CHECK(contains(process.output, "out-of-bounds"));
        CHECK(xpath(report, "//testcase[failure]/@file") == "exercises/02-vector-add/kernel.cu");
        CHECK(contains(xpath(report, "//failure"), "# forged ]]></failure>"));
        CHECK(xpath(report, "concat(count(//testcase), count(//failure), count(//skipped))") == "311");
    }

    write_file(project / "exercises/01-first-kernel/spec.yaml", "format: [");
    const CompletedProcess process = run_gitlab_job(pipeline, "simulator", assignment().offline(project));
    CHECK(process.status == shared.at("allow_failure").at("exit_codes").number());
    CHECK(xpath(report, "//testcase[error]/@classname") == "01-first-kernel");
}

}  // namespace
}  // namespace cugrade
