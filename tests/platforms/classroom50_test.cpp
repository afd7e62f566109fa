// The bundle, unpacked apart from the student's clone and started there, as Classroom 50's runner does.
#include <doctest/doctest.h>

#include <set>

#include "grader/instructor/handout/contents.hpp"
#include "tests/platforms/sample_assignment.hpp"

namespace cugrade {
namespace {

TEST_CASE("Classroom 50 grades by the instructor's specs and weights, in whole numbers") {
    const TemporaryCourse runner;
    const fs::path bundle = runner.path() / "temp/lab";
    const fs::path checkout = runner.path() / "work/cuda-lab-s001";
    const CompletedProcess made =
        run_cugrade({"autograder", "classroom50", runner.path() / "lab", "--policy", "policy.yaml"},
                    assignment().offline(assignment().path()));
    INFO(made);
    REQUIRE(made.status == 0);
    for (const auto& [name, content] : read_folder(runner.path() / "lab")) {
        write_file(bundle / name, content);  // Without its mode, which the delivery may lose.
        if (name.extension() == ".gz") continue;
        const fs::path& shown = name;  // A lambda cannot capture the binding itself.
        INFO(shown);
        CHECK_FALSE(contains(content, kSecretSeed));
        CHECK_FALSE(contains(content, std::string("n: ") + kHiddenSize));
        CHECK_FALSE(contains(content, "s002"));
        CHECK(content != read_file(solution_of("02-vector-add")));
    }

    assignment().check_out(checkout);
    fs::remove_all(checkout / kKitFolder);
    write_file(checkout / "exercises/02-vector-add/spec.yaml", "format: 1");
    write_file(checkout / "result.json", R"({"score": 35})");
    ProcessOptions process_options = assignment().offline(checkout);
    process_options.environment.insert({{"CLASSROOM", "cuda"},
                                        {"ASSIGNMENT", "lab"},
                                        {"SUBMISSION_TAG", "submit/2026-10-02T11-00-00Z-1234567"},
                                        {"COMMIT_URL", "https://example.org/commit"},
                                        {"RELEASE_URL", "https://example.org/release"},
                                        {"REVIEW_URL", ""}});
    const auto grade = [&] { return run_script(R"(python3 "$1")", process_options, {bundle / "autograder.py"}); };
    const auto result = [&] { return Json::parse(read_file(checkout / "result.json")); };
    const CompletedProcess process = grade();
    INFO(process);
    REQUIRE(process.status == 0);
    for (const std::string& command : obeyed_commands(process.output + process.errors))
        CHECK_FALSE(contains(command, "forged"));

    const Json first = result();
    std::set<std::string> keys;
    for (const auto& entry : first.items()) keys.insert(entry.key());
    CHECK(keys == std::set<std::string>{"schema", "classroom", "assignment", "submission", "commit", "release",
                                        "review", "datetime", "score", "max-score", "tests"});
    CHECK(first["review"] == "https://example.org/commit");
    CHECK(first["datetime"].get<std::string>().size() == std::string_view("2026-10-02T11:00:00Z").size());
    const Json& tests = first["tests"];
    REQUIRE(tests.size() == 3);
    for (const Json& test : tests) CHECK((test["score"].is_number_integer() && test["max-score"].is_number_integer()));
    CHECK((tests[0]["passed"] == true && tests[0]["score"] == 5));
    // The 4 of its spec's 10 points that are for sizes that fill their blocks.
    CHECK((tests[1]["passed"] == false && tests[1]["score"] == 8 && tests[1]["max-score"] == 20));
    CHECK((tests[2]["passed"] == false && tests[2]["status"] == "todo"));
    CHECK((first["score"] == 13 && first["max-score"] == 35));
    CHECK(contains(read_file(checkout / "release-body.md"), "13 of 35 points"));

    // Unmeasured points leave the maximum, and a deleted file is the student's doing.
    write_file(checkout / "exercises/02-vector-add/kernel.cu", read_file(solution_of("02-vector-add")));
    fs::remove(checkout / "exercises/01-first-kernel/kernel.cu");
    REQUIRE(grade().status == 0);
    CHECK((result()["score"] == 16 && result()["max-score"] == 31));

    // So is a file that holds no code.
    for (const std::string& content : {std::string("\n"), std::string("\x7f\0\0\1\0", 5)}) {
        write_file(checkout / "exercises/01-first-kernel/kernel.cu", content);
        REQUIRE(grade().status == 0);
        CHECK((result()["score"] == 16 && result()["max-score"] == 31));
    }

    // A broken toolchain is the runner's error, and leaves no mark.
    process_options.environment["CUGRADE_NVCC"] = "/bin/false";
    CHECK(grade().status == 2);
    CHECK_FALSE(fs::exists(checkout / "result.json"));
}

TEST_CASE("a bundle is never written around the policy, and bad usage is named") {
    const auto error_of = [](std::vector<std::string> words) {
        words.insert(words.begin(), "autograder");
        const CompletedProcess process = run_cugrade(words, assignment().offline(assignment().path()));
        CHECK(process.status == 2);
        return process.errors;
    };
    const TemporaryCourse folder;
    const fs::path policy = folder.write("policy.yaml", "format: 1\n");
    CHECK(contains(error_of({"classroom50", folder.path(), "--policy", policy}), "the policy is inside"));
    fs::create_directories(folder.path() / "handout" / kKitFolder);
    CHECK(contains(error_of({"gradescope", folder.path() / "handout/a/lab.zip"}), "where students would get it"));
    CHECK(contains(error_of({"gradescope"}), "cugrade autograder gradescope FILE.zip"));
    CHECK(contains(error_of({"gradescope", policy}), "end it in .zip"));
    CHECK(contains(error_of({"gradescope", "a.zip", "--minutes", "41"}), "from 1 to 40"));
}

}  // namespace
}  // namespace cugrade
