// The zip, unpacked and set up in a folder that stands for /autograder.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include "grader/instructor/platforms/gradescope.hpp"
#include "tests/platforms/sample_assignment.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

using Upload = std::map<std::string, std::string>;

Json metadata_for(const std::string& created_at, const Json& users = {{{"email", "s001@example.edu"}}}) {
    return {{"created_at", created_at},
            {"assignment", {{"due_date", "2026-10-02T05:00:00.000000-07:00"}, {"late_due_date", nullptr}}},
            {"users", users}};
}

class Container {
public:
    Container() {
        must_run(R"("$1" autograder gradescope "$2/lab.zip" --policy policy.yaml --exercise 1 --exercise 2
                    cd "$2" && unzip -q lab.zip -d source && rm lab.zip && cp source/run_autograder .
                    chmod 755 .
                    if [ -d "$3" ]; then ln -s "$3" source/kit/.deps; fi
                    bash source/setup.sh)",
                 assignment().offline(assignment().path()),
                 {binary_folder() / "cugrade", root(), source_folder() / ".deps"});
    }

    const fs::path& root() const { return folder_.path(); }
    ProcessOptions process_options() const { return assignment().offline(root()); }

    void submit(const Upload& upload, const std::string& created_at = "2026-10-02T05:00:00.000000-07:00") const {
        for (const char* name : {"submission", "results"}) {
            fs::remove_all(root() / name);
            fs::create_directory(root() / name);
        }
        for (const auto& [name, content] : upload) folder_.write("submission/" + name, content);
        folder_.write("submission_metadata.json", metadata_for(created_at).dump());
    }

    Json run(const ProcessOptions& process_options,
             const std::string& script = "./run_autograder >results/stdout 2>&1") const {
        must_run(script, process_options);
        return Json::parse(read_file(root() / "results/results.json"));
    }

    std::string for_instructors() const { return read_file(root() / "results/stdout"); }

private:
    TemporaryCourse folder_;
};

const Container& container() {
    static const Container one;
    return one;
}

bool says(const Json& entry, std::string_view words) { return contains(entry.at("output").get<std::string>(), words); }

TEST_CASE("Gradescope: weights, lateness from created_at, and every point for right code") {
    container().submit({{"First Kernel (1).cu", read_file(solution_of("01-first-kernel"))},
                        {"lab/exercises/02-vector-add/kernel.cu", read_file(solution_of("02-vector-add"))},
                        {"lab/exercises/07-grid-stride/kernel.cu", "// Not part of this zip: solve"}},
                       "2026-10-03T06:00:00.123456-07:00");
    const Json results = container().run(container().process_options());
    INFO(results.dump(2), container().for_instructors());
    REQUIRE(results["tests"].size() == 2);
    CHECK((results["tests"][0]["score"] == 5 && results["tests"][0]["status"] == "passed"));
    CHECK((results["tests"][1]["score"] == 20 && results["tests"][1]["max_score"] == 20));
    CHECK(results["tests"][1]["status"] == "passed");
    CHECK(results["score"] == 20);  // Two days begun take a fifth of 25.
    CHECK(says(results, "20% off"));
    CHECK(results["extra_data"]["unmeasured"] == 0);
    CHECK(results["output_format"] == "text");
}

TEST_CASE("Gradescope: the efficiency point goes by the reference's estimate, as in the course") {
    // It keeps every limit of the spec, so only its estimate can cost it the point.
    const std::string few_threads = R"(__global__ void add(const float* a, const float* b, float* c, int n) {
    for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += 64 * gridDim.x) c[i] = a[i] + b[i];
}
extern "C" void solve(const float* a, const float* b, float* c, int n) { add<<<8, 64>>>(a, b, c, n); })";
    container().submit({{"vector-add.cu", few_threads}});
    const Json results = container().run(container().process_options());
    const Checked in_course = check_file("vector-add", container().root() / "submission/vector-add.cu", "sim",
                                         {.folder = assignment().path()});
    const Json finding = in_course.process.json()["exercises"][0]["findings"].at(0);
    const std::string message = finding.at("message");
    INFO(results.dump(2), message);
    REQUIRE(contains(message, "times the reference's"));
    CHECK(says(results["tests"][1], before(message, "times the reference's")));
    CHECK(results["tests"][1]["score"] == 17.5);
}

TEST_CASE("Gradescope: a failure shows its line, and a missing file is a zero that says why") {
    container().submit({{"vector-add.cu", overrun_that_forges()}});
    const Json results = container().run(container().process_options());
    INFO(results.dump(2), container().for_instructors());
    CHECK(results["score"] == 10);
    CHECK(says(results["tests"][0], "named first-kernel.cu"));
    CHECK(says(results["tests"][1], fmt::format("{} │     c[blockIdx.x", kFaultyLine)));
    CHECK(says(results["tests"][1], "10/20"));
}

TEST_CASE("Gradescope: a hidden case costs points, and only instructors learn its size") {
    container().submit({{"vector-add.cu", R"(#include <cstdio>
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) c[i] = n == 29 * 149 ? 0 : a[i] + b[i];
}
extern "C" void solve(const float* a, const float* b, float* c, int n) {
    printf("n is %d\n", n);
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
})"}});
    const Json results = container().run(container().process_options());
    INFO(results.dump(2), container().for_instructors());
    CHECK(results["tests"][1]["status"] == "failed");
    CHECK_FALSE(contains(results.dump(), kHiddenSize));
    CHECK_FALSE(contains(results.dump(), "4,321"));
    CHECK_FALSE(contains(results.dump(), kSecretSeed));
    CHECK(contains(container().for_instructors(), kHiddenSize));
    CHECK(results["stdout_visibility"] == "hidden");
}

TEST_CASE("Gradescope: as root in Docker, with only modes to help, a submission cannot include the policy") {
    if (::geteuid() != 0) skip_test("only root can stand in for Gradescope's container");
    const fs::path policy = container().root() / "source/private/policy.yaml";
    container().submit({{"vector-add.cu", fmt::format("#include \"{}\"\n", policy.string())}});
    ProcessOptions process_options = container().process_options();
    process_options.environment["CUGRADE_WITHOUT"] = "landlock,mounts,bubblewrap";
    fs::permissions(policy.parent_path(), fs::perms::others_exec, fs::perm_options::add);

    // First without the script's precautions.
    const CompletedProcess refused = run_script(R"(source/kit/build/cugrade autograder-gradescope .)", process_options);
    CHECK(contains(refused.errors, "a submission could #include"));

    const Json results = container().run(process_options);
    INFO(results.dump(2), container().for_instructors());
    CHECK(says(results["tests"][1], "compile-error"));
    CHECK_FALSE(contains(results.dump(), "deadline"));
    CHECK_FALSE(contains(results.dump(), kSecretSeed));
}

TEST_CASE("Gradescope: there is a result with no file, with two candidates, and with a broken toolchain") {
    container().submit({});
    Json results = container().run(container().process_options());
    CHECK((results["score"] == 0 && results["extra_data"]["complete"] == true));

    container().submit({{"a/vector-add.cu", "int solve;"}, {"b/vector-add.cu", "long solve;"}});
    results = container().run(container().process_options());
    CHECK(says(results["tests"][1], "not clear which file"));
    CHECK_FALSE(results["tests"][1].contains("score"));
    CHECK(says(results, "incomplete"));

    ProcessOptions broken = container().process_options();
    broken.environment["CUGRADE_NVCC"] = "/bin/false";
    results = container().run(broken);
    CHECK((results["score"] == 0 && results["extra_data"]["complete"] == false));
    CHECK(says(results, "says nothing of your code"));
    CHECK(contains(container().for_instructors(), "does not work as nvcc"));
}

TEST_CASE("Gradescope: a run that is killed keeps what it had graded") {
    container().submit({{"first-kernel.cu", read_file(solution_of("01-first-kernel"))},
                        {"vector-add.cu",
                         "extern \"C\" void solve(const float*, const float*, float*, int) {\n"
                         "    for (volatile bool always = true; always;) {}\n}\n"}});
    // In place of the time limit: the command is killed as soon as the first mark is out.
    const Json results = container().run(container().process_options(), R"(
        timeout() {
            "${@:3}" &
            while kill -0 $! && ! grep -q passed results/results.json; do sleep 0.05; done
            kill -KILL $! && wait $!
        }
        export -f timeout
        ./run_autograder >results/stdout 2>&1)");
    INFO(results.dump(2), container().for_instructors());
    CHECK(contains(container().for_instructors(), "status 137"));
    CHECK(results["score"] == 5);
    CHECK(results["tests"][1]["name"] == "02-vector-add: not graded");
    CHECK(says(results, "5 of 5 points.\nThis mark is incomplete."));
}

TEST_CASE("Gradescope: the data files of hidden cases travel with the policy") {
    const TemporaryCourse folder;
    folder.write("lab/secret/a.txt", "1 2 3\n");
    folder.write("lab/terms.yaml",
                 "format: 1\nexercises: {vector-add: {hidden: {boundaries: [{n: 3, a: secret/a.txt}]}}}");
    must_run(R"("$1" autograder gradescope lab.zip --policy ./lab/terms.yaml --course "$2" && unzip -q lab.zip)",
             assignment().offline(folder.path()), {binary_folder() / "cugrade", assignment().path()});
    const Course packed(folder.path() / "private");
    CHECK(load_policy(packed.root() / "policy.yaml", packed).exercises.at(0).hidden_cases.size() == 1);
}

TEST_CASE("Gradescope: an extension serves a group, and unusable metadata costs nothing") {
    const Policy policy = load_policy(assignment().policy(), Course(assignment().path()));
    const TemporaryCourse folder;
    const auto lateness = [&](const Json& metadata) {
        return gradescope_lateness(folder.write("metadata.json", metadata.dump()), policy);
    };
    const std::string late = "2026-10-04T04:00:00.5-07:00";
    CHECK(lateness(metadata_for(late)).percent == 20);
    CHECK(lateness(metadata_for(late, Json::array())).percent == 20);
    CHECK(lateness(metadata_for(late, {{{"email", "s001@example.edu"}}, {{"email", "S002@example.edu"}}})).percent ==
          0);
    const Json own_date = {
        {"email", "s003@example.edu"}, {"sid", nullptr}, {"assignment", {{"due_date", "2026-10-03T12:00:00Z"}}}};
    CHECK(lateness(metadata_for(late, Json::array({own_date}))).percent == 10);
    const Lateness unknown = lateness(metadata_for("soon"));
    CHECK((unknown.percent == 0 && contains(unknown.note, "not known")));
}

}  // namespace
}  // namespace cugrade
