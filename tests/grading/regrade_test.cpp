// `cugrade grade` on a small class, and again after each kind of change.
#include "harness/base/hash.hpp"
#include "tests/grading/small_class.hpp"

namespace cugrade {

TEST_CASE("identical files run once, and a change regrades only what it touches") {
    SmallClass school({"add", "sum"});
    for (const char* student : {"s001", "s002", "s003"}) school.hand_in(student, "add", right_file());
    school.hand_in("s001", "sum", right_file());
    school.hand_in("s002", "sum", overrunning_file());
    CHECK(school.grade()["files_run"] == 3);
    CHECK(school.result("s003")["score"] == 10);
    CHECK(school.result("s002", 1)["score"] == 4);
    const fs::path at_fault = school.result("s002", 1)["findings"][0]["path"].get<std::string>();
    CHECK(read_file(school.path("out") / at_fault) == overrunning_file());

    const std::string grades = school.grades();
    fs::rename(school.path("out"), school.path("moved"));
    school.out = "moved";
    CHECK(school.grade()["files_run"] == 0);
    CHECK(school.grades() == grades);

    school.write_spec("sum", 5, "512", "hints: [Count the threads.]");
    CHECK(school.grade()["files_run"] == 0);
    CHECK(school.result("s002", 1)["score"] == 5);

    school.write_spec("sum", 5, "512, 100");
    CHECK(school.grade()["files_run"] == 2);
    CHECK(school.result("s002", 1)["score"] == 2.5);

    school.hand_in("s003", "add", overrunning_file());
    fs::remove_all(school.path("class/s001"));
    school.write("overrides.csv", "student,exercise,override,value,reason\ns001,,confirm,,Left the course\n");
    CHECK(school.grade({"--overrides", "overrides.csv"})["files_run"] == 1);
    CHECK(school.result("s003")["status"] == "fail");
    CHECK(school.result("s002")["status"] == "pass");
    CHECK(!fs::exists(school.path("moved/results/s001.json")));

    school.write("exercises/sum/serial.cpp",
                 "extern \"C\" void solve(const float*, const float*, float* c, int n) { while (n--) c[n] = 9; }");
    const Json summary = school.grade();
    CHECK(summary["files_run"] == 1);
    CHECK(summary["changes"][0]["cause"] == "the exercise's own code or data changed");
    CHECK(school.grade({"--fresh", "--exercise", "add"})["files_run"] == 2);
}

TEST_CASE("the printed command reproduces a mark, hidden cases included, of which the student learns nothing") {
    SmallClass school;
    school.out = "it's $(out)";
    school.hand_in("s001", "add", class_kernel("tells_what_it_saw.cu"));
    school.write("policy.yaml",
                 "format: 1\nseed: 918273645\nexercises:\n  add:\n    hidden: {correctness: [{n: 7919}]}\n");
    school.grade({"--policy", "policy.yaml"});
    const Json result = school.result("s001");
    CHECK(result["score"] == 8);
    CHECK(result["seed"] == 918273645);
    CHECK(result["device"] == "simulator");
    CHECK(result["source_sha256"] == sha256(class_kernel("tells_what_it_saw.cu")));
    CHECK(result["spec_sha256"] == sha256(read_file(school.path("exercises/add/spec.yaml"))));

    const auto page = [&] { return read_file(school.path(school.out) / "feedback/s001.html"); };
    CHECK(contains(page(), "out-of-bounds"));
    for (const char* secret : {"7919", "7,919", "918273645"}) CHECK_MESSAGE(!contains(page(), secret), secret);
    CHECK(school.grade({"--policy", "policy.yaml", "--release-hidden"})["files_run"] == 0);
    CHECK(contains(page(), "7919"));
    CHECK(!contains(page(), "918273645"));

    fs::remove_all(school.path(school.out) / "cugrade-data/evidence");
    Command command = cugrade_command({}, {.folder = "/"});
    command.arguments = {"/bin/sh", "-c", result["reproduce"].get<std::string>() + " --format json"};
    const Captured again = capture(command);
    INFO(again.errors);
    CHECK(again.status.code == 1);
    const Json reproduced = Json::parse(again.output)["exercises"][0];
    for (const char* field : {"status", "score", "parts", "seed", "printed"}) CHECK(reproduced[field] == result[field]);
    CHECK(reproduced["findings"][0]["message"] == result["findings"][0]["message"]);
}

TEST_CASE("an empty, binary, oversized or untouched file is its student's matter alone") {
    const SmallClass school;
    school.hand_in("blank", "add", " \n");
    school.hand_in("binary", "add", std::string("\177ELF\2\1\1\0\0\0\0", 11));
    school.hand_in("huge", "add", "int x;" + std::string(size_t{2} << 20, ' '));
    school.hand_in("stub", "add", read_file(school.path("exercises/add/.stub.cu")));
    school.hand_in("right", "add", right_file());
    school.run();
    for (const char* student : {"blank", "binary", "huge"}) {
        CHECK(school.result(student)["score"] == 0);
        // As it is judged when an override puts it in the place of the student's.
        const CompletedProcess alone =
            run_cugrade({"grade", "--reproduce", "class/" + std::string(student) + "/add.cu", "--format", "json"},
                        school.process_options());
        CHECK_MESSAGE(alone.json()["exercises"][0]["status"] == "fail", alone);
    }
    for (const char* student : {"blank", "binary"}) CHECK(school.result(student)["mark"] == 0);
    CHECK(school.result("stub")["status"] == "todo");
    CHECK(school.result("right")["mark"] == 10);
    CHECK(school.run().json()["files_run"] == 0);
}

TEST_CASE("an error is flagged, is no zero, and is tried again") {
    const SmallClass school({"add", "sum"});
    for (const char* id : {"add", "sum"}) school.hand_in("s001", id, right_file());
    const std::string serial = read_file(school.path("exercises/sum/serial.cpp"));
    school.write("exercises/sum/serial.cpp", "not C++");
    CHECK(school.run().status == 2);
    CHECK(school.result("s001", 0)["mark"] == 10);
    CHECK(school.result("s001", 1)["status"] == "error");
    CHECK(school.result("s001", 1)["mark"].is_null());
    CHECK(school.run().json()["files_run"] == 1);
    school.write("exercises/sum/serial.cpp", serial);
    CHECK(school.grade()["students"][0]["total"] == 20);
}

TEST_CASE("a GPU that fails leaves timing unmeasured, to be tried again") {
    SmallClass school;
    school.write_spec("add", 4, "256", "timing: {points: 2, case: {n: 1000000}, max_ratio: 2}");
    school.hand_in("s001", "add", right_file());
    school.hand_in("s002", "add", overrunning_file());
    school.backend = "auto";
    school.environment = {{"LD_LIBRARY_PATH", binary_folder() / "mock-driver"}, {"CUDA_VISIBLE_DEVICES", "0,1"}};
    CHECK(school.grade()["files_run"] == 2);
    CHECK(school.grade()["files_run"] == 0);
    school.environment.insert({{"MOCK_CAPABILITY", "90"}, {"MOCK_DRIVER_VERSION", "99000"}});
    for (int run = 0; run < 2; ++run) CHECK(school.grade()["files_run"] == 1);
    CHECK(school.result("s001")["score"] == 10);
    CHECK(school.result("s001")["unmeasured"] == 2);
    CHECK(contains(school.result("s001")["unmeasured_reason"].get<std::string>(), "the mock refuses"));
}

TEST_CASE("it refuses what it cannot confine, unless told otherwise") {
    SmallClass school;
    school.hand_in("s001", "add", read_file(school.path("exercises/add/.stub.cu")));
    for (const auto& [without, cause] :
         {std::pair("seccomp", "no seccomp"), {"landlock,user,bubblewrap", "#include"}}) {
        school.environment = {{"CUGRADE_WITHOUT", without}};
        const CompletedProcess process = school.run();
        CHECK(process.status == 2);
        CHECK_MESSAGE(contains(process.errors, cause), process);
        CHECK(!fs::exists(school.path("out/grades.csv")));
    }
    school.grade({"--allow-unconfined"});
}

TEST_CASE("bad usage names its cause, and writes no marks") {
    const SmallClass school;
    school.hand_in("s001", "add", right_file());
    const std::pair<Words, const char*> mistakes[] = {
        {{"grade", "class"}, "--out DIR"},
        {{"grade", "clas", "--out", "out"}, "clas does not exist"},
        {{"grade", "class", "--out", "class/out"}, "lies inside class"},
        {{"grade", "class", "--out", "exercises/add/spec.yaml"}, "cannot make the folder"},
        {{"grade", "class", "--out", "out", "--jobs", "0"}, "--jobs must be"},
        {{"grade", "class", "--out", "out", "--exercise", "ad"}, "Did you mean `add`"},
        {{"grade", "class", "--out", "out", "--slurm-partition", "gpu"}, "need --slurm"}};
    for (const auto& [words, cause] : mistakes) {
        const CompletedProcess process = run_cugrade(words, school.process_options());
        CHECK(process.status == 2);
        CHECK_MESSAGE(contains(process.errors, cause), process);
    }
    CHECK(!fs::exists(school.path("out")));
}

TEST_CASE("grading a part of the assignment takes the same files as grading the whole") {
    const SmallClass school({"add", "sum"});
    school.write("policy.yaml", "format: 1\nexercises: [add, sum]\n");
    school.hand_in("s1", "mine", right_file());
    const CompletedProcess process = school.run({"--policy", "policy.yaml", "--exercise", "add"});
    CHECK(process.status == 2);
    const Json summary = process.json();
    CHECK(summary.at("students").at(0).at("total").is_null());
    for (const Json& notice : summary.at("notices")) CHECK(notice.at("exercise") != "sum");
}

}  // namespace cugrade
