// What stored runs are keyed on, and how a regrade tells what has changed.
#include "grader/instructor/grading/published_keys.hpp"
#include "grader/instructor/grading/stored_runs.hpp"
#include "tests/judge/fake_runs.hpp"

namespace cugrade {
namespace {

std::string digest_of_spec(std::string_view text) {
    const LockedFolder folder;
    write_file(folder.path() / "spec.yaml", text);
    return digest_for_running(folder.path() / "spec.yaml");
}

}  // namespace

TEST_CASE("a regrade says why a file was run again") {
    FakeRuns fake;
    fake.run();
    fake.gpu = "Tesla T4";
    fake.alter = [](Run& run) { run.records.back().times.doubt = "the GPU was busy"; };
    fake.run();
    CHECK(cause_of_latest(fake.runs) == "it has now run on the Tesla T4");
    fake.run();
    CHECK(cause_of_latest(fake.runs) == "it was timed again");
}

TEST_CASE("a spec's digest changes with what runs, and not with how that is scored") {
    const std::string digest = digest_of_spec(kCopySpec);
    for (const auto& edit : {std::pair("points: 4", "points: 5  # more"),
                             {"title: Copy", "title: Copying\ndeductions: {leak: 3}\nhints: [Think.]"},
                             {"at_least: 20", "at_least: 24"},
                             {"{n: 2048}", "\n    n: 2048"},
                             {"H100: 400", "H100: 500"}})
        CHECK_MESSAGE(digest_of_spec(edited(kCopySpec, edit.first, edit.second)) == digest, edit.second);
    for (const auto& edit : {std::pair("1, 33", "33, 1"),
                             {"{n: 2048}", "{n: 2048, points: 1}"},
                             {"type: float", "type: double"},
                             {"max_ratio: 1.5", "max_ratio: 2"},
                             {"title: Copy", "title: Copy\nwarnings: [leak]"}})
        CHECK_MESSAGE(digest_of_spec(edited(kCopySpec, edit.first, edit.second)) != digest, edit.second);
}

TEST_CASE("a regrade's cause names what has changed") {
    const LockedFolder folder;
    const PublishedKey published{.key = {.source = "a", .toolkit = "12.9"}, .stamp = "1"};
    write_published_keys(folder.path() / "add.tsv", {{"s001", published}});
    const PublishedKey before = read_published_keys(folder.path() / "add.tsv").at("s001");
    PublishedKey now = published;
    CHECK(cause_of_change(before, now, "it was timed again").empty());
    now.stamp = "2";
    CHECK(cause_of_change(before, now, "it was timed again") == "it was timed again");
    now.key = {.source = "b", .toolkit = "13.0"};
    CHECK(cause_of_change(before, now, "it was timed again") == "the file changed; the toolkit changed");
}

}  // namespace cugrade
