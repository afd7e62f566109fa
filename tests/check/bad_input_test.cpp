// Bad input gets one clear message and status 2.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/checking.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

struct OneExercise : TemporaryCourse {
    OneExercise() {
        hand_out("02-vector-add");
        write("exercises/02-vector-add/kernel.cu", read_file(solution_of("02-vector-add")));
    }
};

void check_refused(const CompletedProcess& process, const std::string& words) {
    INFO(words, "\n", process);
    CHECK(process.status == 2);
    CHECK(process.output.empty());
    CHECK(process.errors.starts_with("cugrade: "));
    CHECK(std::count(process.errors.begin(), process.errors.end(), '\n') == 1);
    CHECK(contains(process.errors, words));
}

// The words that run a command without the toolkits that cugrade finds whatever the environment says. Only that command
// sees the empty folders in their place.
std::vector<std::string> hiding_fixed_toolkits() {
    std::vector<std::string> words;
    for (const fs::path& toolkit : {fs::path("/usr/local/cuda"), binary_folder() / "../.deps/cuda"}) {
        if (!fs::exists(toolkit)) continue;
        words.insert(words.end(), {"/usr/bin/env", "unshare", ::geteuid() == 0 ? "-m" : "-rm", "sh", "-c",
                                   R"(mount -t tmpfs empty "$0" && exec "$@")", toolkit});
    }
    return words;
}

}  // namespace

TEST_CASE_FIXTURE(OneExercise, "a missing, empty or binary file") {
    write("empty.cu", "");
    write("blank.cu", " \n\t\n");
    write("binary.cu", read_file(binary_folder() / "cugrade").substr(0, 4096));
    const std::pair<std::string, std::string> table[] = {{"missing.cu", "missing.cu does not exist"},
                                                         {"empty.cu", "empty.cu is empty"},
                                                         {"blank.cu", "blank.cu is empty"},
                                                         {"binary.cu", "binary.cu is a binary file"},
                                                         {"exercises", "exercises is a folder"}};
    for (const auto& entry : table) {
        check_refused(run_cugrade({"check", "2", "--file", entry.first}, inside()), entry.second);
        const Checked checked = check_file("2", entry.first, "sim", inside());
        CHECK(checked.process.status == 2);
        CHECK(checked.status() == "error");
        CHECK(contains(checked.result.at("error").get<std::string>(), entry.second));
    }
}

TEST_CASE_FIXTURE(OneExercise, "an unknown exercise") {
    check_refused(run_cugrade({"check", "vector-ad"}, inside()), "no exercise `vector-ad`. Did you mean `vector-add`?");
    check_refused(run_cugrade({"check", "2", "99", "--format", "json"}, inside()), "no exercise `99`");
}

TEST_CASE_FIXTURE(OneExercise, "an id that two exercises share") {
    write("exercises/02-other/spec.yaml", "");
    check_refused(run_cugrade({"check", "2"}, inside()), "could be 02-other or 02-vector-add");
}

TEST_CASE_FIXTURE(OneExercise, "wrong usage") {
    hand_out("00-hello");
    const std::pair<std::vector<std::string>, std::string> table[] = {
        {{"check", "--backend", "tpu"}, "--backend"},
        {{"check", "--format", "xml"}, "--format"},
        {{"check", "--seed", "-1"}, "--seed"},
        {{"check", "--seed", "99999999999999999999"}, "--seed"},
        {{"check", "--quick"}, "--quick"},
        {{"check", "2", "--file", ""}, "--file"},
        {{"check", "--file", "x.cu"}, "name exactly one"},
        {{"check", "0", "2", "--file", "x.cu"}, "name exactly one"},
        {{"chek"}, "chek"}};
    for (const auto& entry : table) check_refused(run_cugrade(entry.first, inside()), entry.second);
}

TEST_CASE("no course") {
    const TemporaryCourse nothing;
    check_refused(run_cugrade({"check"}, {.folder = "/"}), "there is no course at or above /");
    check_refused(run_cugrade({"check", "--course", nothing.path()}), "is not a course");
    nothing.write("exercises/notes.txt", "");
    check_refused(run_cugrade({"check"}, nothing.inside()), "holds no exercise");
}

TEST_CASE_FIXTURE(OneExercise, "a wrong spec gets its file, line and key, and the nearest valid key") {
    write("exercises/02-vector-add/spec.yaml", R"(format: 1
title: Vector addition
correctness: {points: 1, cases: [{n: 64}]}
arguments:
  - {name: c, type: float, role: output, shape: [n], tolerence: {absolute: 1}}
  - {name: n, type: int}
)");
    check_refused(run_cugrade({"check", "2"}, inside()),
                  "exercises/02-vector-add/spec.yaml:5: tolerence: unknown key. Did you mean `tolerance`?");
}

TEST_CASE_FIXTURE(OneExercise, "a broken serial.cpp is the course's fault, not the student's") {
    write("exercises/02-vector-add/serial.cpp", "not C++\n");
    const Checked checked = check_file("2", solution_of("02-vector-add"), "sim", inside());
    INFO(checked);
    CHECK(checked.process.status == 2);
    CHECK(checked.status() == "error");
    CHECK(contains(checked.process.errors, "serial.cpp does not compile"));
}

TEST_CASE_FIXTURE(OneExercise, "CUGRADE_NVCC names no program") {
    check_refused(run_cugrade({"check"}, {path(), {{"CUGRADE_NVCC", path() / "nvcc"}}}), "there is no such program");
}

TEST_CASE_FIXTURE(OneExercise, "no nvcc") {
    std::vector<std::string> words = hiding_fixed_toolkits();
    words.insert(words.end(), {"/usr/bin/env", "-u", "CUGRADE_NVCC", "-u", "CUDA_HOME", "-u", "CUDA_PATH",
                               "PATH=" + path().string(), binary_folder() / "cugrade", "--version"});
    if (run_program(words).status != 0) skip_test("this system lets a test hide no CUDA toolkit");
    words.back() = "check";
    check_refused(run_program(words, inside()), "nvcc, the CUDA compiler, was not found. Run `make build`");
}

TEST_CASE_FIXTURE(OneExercise, "a GPU that cannot serve is refused when demanded, and otherwise counts as absent") {
    struct Machine {
        std::string driver_version;
        std::string capability;
        std::string why;
    };
    const Machine machines[] = {{"99000", "", "the NVIDIA driver finds no GPU"},
                                {"11080", "90", "the NVIDIA driver supports CUDA 11.8, which is older than nvcc 1"},
                                {"99000", "61", "the Mock GPU (compute capability 6.1) is too old for compute_75"},
                                {"99000", "90", "the mock refuses"}};
    for (const Machine& machine : machines) {
        const ProcessOptions mocked = {path(),
                                       {{"LD_LIBRARY_PATH", binary_folder() / "mock-driver"},
                                        {"MOCK_DRIVER_VERSION", machine.driver_version},
                                        {"MOCK_CAPABILITY", machine.capability}}};
        check_refused(run_cugrade({"check", "--backend", "gpu"}, mocked), machine.why);

        const Checked checked = check_file("2", solution_of("02-vector-add"), "auto", mocked);
        INFO(checked);
        CHECK(checked.process.status == 0);
        CHECK(checked.status() == "pass");
        CHECK(checked.result.at("backends") == Json::array({"sim"}));
        CHECK(checked.result.at("unmeasured") == 2);
        CHECK(contains(checked.result.at("unmeasured_reason").get<std::string>(), machine.why));
        CHECK(contains(run_cugrade({"check", "--fresh"}, mocked).output, machine.why));
    }
}

TEST_CASE_FIXTURE(OneExercise, "--backend gpu with no GPU, whether or not a real driver is installed") {
    check_refused(run_cugrade({"check", "--backend", "gpu"}, {path(), {{"CUDA_VISIBLE_DEVICES", ""}}}),
                  "--backend gpu needs a GPU, but ");
}

}  // namespace cugrade
