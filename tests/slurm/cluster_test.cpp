// `cugrade grade --slurm`, on the cluster that with_cluster.sh starts. Its arrays hold at most three tasks.
#include <csignal>

#include "tests/grading/messy_grading.hpp"
#include "tests/grading/small_class.hpp"

namespace cugrade {
namespace {

std::string slurm_says(Words words) {
    words.insert(words.begin(), "/usr/bin/env");
    const Captured process = capture({.arguments = words});
    REQUIRE_MESSAGE(process.status.succeeded(), process.errors);
    return std::string(trim(process.output));
}

std::string running_task() { return split(slurm_says({"squeue", "-h", "-r", "-t", "R", "-o", "%i"}), '\n')[0]; }

size_t submissions_in(const CompletedProcess& process) {
    const Words lines = split(process.errors, '\n');
    return std::count_if(lines.begin(), lines.end(), [](auto& line) { return contains(line, "submitted job"); });
}

// No other cluster may ever get these jobs.
struct OwnCluster {
    OwnCluster() { REQUIRE_MESSAGE(std::getenv("CUGRADE_TEST_CLUSTER") != nullptr, "start this with with_cluster.sh"); }
};

struct ClassOnCluster : OwnCluster, SmallClass {
    explicit ClassOnCluster(const Words& exercises) : SmallClass(exercises) {
        out = "100%a it's";
        for (const std::string& id : exercises) hand_in("s001", id, class_kernel("dawdles.cu"));
    }

    // Until it is thawed or killed, the task stays where it is.
    pid_t freeze_a_worker() const {
        std::vector<pid_t> workers;
        REQUIRE(eventually([&] { return !(workers = processes("cugrade-worker")).empty(); }));
        ::kill(workers[0], SIGSTOP);
        return workers[0];
    }
};

}  // namespace

TEST_CASE_FIXTURE(OwnCluster, "the messy class gets the marks of a local run, from several arrays") {
    const MessyGrading messy;
    const CompletedProcess process =
        messy.grade("cluster", {"--slurm", "--jobs", "1", "--slurm-files", "3", "--seed", "1"});
    CHECK_MESSAGE(submissions_in(process) > 1, process);
    messy.check_marks("cluster");
    messy.grade("local", {"--seed", "1"});
    CHECK(read_file(messy.path("cluster/grades.csv")) == read_file(messy.path("local/grades.csv")));
}

TEST_CASE("a task that is cancelled midway is submitted again") {
    const ClassOnCluster school({"add", "sum"});
    const BackgroundRun run(school, {"--slurm", "--jobs", "1"});
    REQUIRE(eventually([&] { return fs::exists(school.path(school.out) / "cugrade-data/evidence"); }));
    school.freeze_a_worker();
    slurm_says({"scancel", running_task()});
    const CompletedProcess process = run.wait();
    INFO(process);
    CHECK(submissions_in(process) == 2);
    CHECK(process.json()["students"][0]["total"] == 20);
    CHECK(eventually([&] { return school.processes().empty(); }));
}

TEST_CASE("after the command is killed, it picks up its job, which has the options that it was given") {
    ClassOnCluster school({"add"});
    school.backend = "auto";
    school.environment = {{"LD_LIBRARY_PATH", binary_folder() / "mock-driver"}};
    const Words options = {"--slurm", "--slurm-partition", "short", "--slurm-account",
                           "cs101",   "--slurm-gpu",       "mock",  "--slurm-constraint",
                           "fast",    "--slurm-time",      "7",     "--jobs",
                           "2",       "--slurm-at-once",   "1",     "--slurm-option=--comment=marking"};
    const BackgroundRun killed(school, options);
    REQUIRE(eventually([&] { return !school.processes("guest").empty(); }));
    const pid_t worker = school.freeze_a_worker();
    ::kill(killed.id(), SIGKILL);
    const std::string job = slurm_says({"scontrol", "show", "job", running_task()});
    for (const char* setting : {"Partition=short", "Account=cs101", "Features=fast", "TimeLimit=00:07:00",
                                "CPUs/Task=2", "gpu:mock:1", "ArrayTaskThrottle=1", "Comment=marking"})
        CHECK_MESSAGE(contains(job, setting), setting, " in ", job);

    const BackgroundRun resumed(school, options);
    CHECK(eventually([&] { return contains(resumed.errors(), "waiting for 1 task"); }));
    ::kill(worker, SIGCONT);
    const CompletedProcess process = resumed.wait();
    INFO(process);
    CHECK(submissions_in(process) == 0);
    CHECK(process.json()["students"][0]["total"] == 10);
}

TEST_CASE_FIXTURE(OwnCluster, "a student submits the handout's time.sbatch, and reads its report") {
    const TemporaryCourse course;
    course.hand_out("02-vector-add");
    REQUIRE(run_cugrade({"handout", "my lab"}, course.inside()).status == 0);
    course.write("my lab/exercises/02-vector-add/kernel.cu", right_file());
    const ProcessOptions in_lab = {.folder = course.path() / "my lab"};
    const CompletedProcess process =
        run_program({"/bin/sh", "-c", "sbatch --wait time.sbatch vector-add; cat timing-*.txt"}, in_lab);
    INFO(process);
    CHECK(contains(process.output, "correctness ✓"));
    CHECK(contains(process.output, "unmeasured"));
}

TEST_CASE("what cannot be done on the cluster ends as an error that says why") {
    ClassOnCluster school({"add"});
    const auto error_after = [&](const Words& options, size_t submissions) {
        const CompletedProcess process = school.run(options);
        CHECK_MESSAGE(process.status == 2, process);
        CHECK(submissions_in(process) == submissions);
        return submissions == 0 ? process.errors : school.result("s001")["error"].get<std::string>();
    };
    CHECK(contains(error_after({"--slurm", "--slurm-partition", "none"}, 0), "invalid partition"));
    // Slurm gives the first reason on submission, and the second once its scheduler has looked at the job.
    const std::string too_long =
        error_after({"--slurm", "--slurm-partition", "short", "--slurm-time", "60", "--slurm-attempts", "1"}, 1);
    CHECK_MESSAGE((contains(too_long, "(it could not start: PartitionConfig)") ||
                   contains(too_long, "(it could not start: PartitionTimeLimit)")),
                  too_long);
    school.environment = {{"CUGRADE_WITHOUT", "seccomp"}};
    CHECK(contains(error_after({"--slurm", "--slurm-attempts", "2"}, 2), "no seccomp"));
}

}  // namespace cugrade
