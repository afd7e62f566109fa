// What the one-node cluster of tests/slurm cannot show: other clusters, and the reasons of newer versions.
#include <csignal>
#include <cstdlib>

#include "tests/grading/small_class.hpp"

namespace cugrade {
namespace {

struct ClassOnMockSlurm : SmallClass {
    ClassOnMockSlurm() {
        hand_in("s001", "add", right_file());
        fs::create_directory(path("slurm"));
        for (const char* name : {"sbatch", "scancel", "scontrol", "sinfo", "squeue"})
            fs::create_symlink(source_folder() / "tests/grading/mock_slurm.sh", path("slurm") / name);
        const char* search_path = std::getenv("PATH");
        environment = {{"PATH", path("slurm").string() + ":" + (search_path != nullptr ? search_path : "")},
                       {"MOCK_SLURM", path("slurm")}};
    }

    size_t calls_of(const std::string& start) const {
        const Words lines = split(read_file(path("slurm/log")), '\n');
        return std::count_if(lines.begin(), lines.end(),
                             [&](const std::string& line) { return line.starts_with(start); });
    }
};

}  // namespace

TEST_CASE_FIXTURE(ClassOnMockSlurm, "a job with the reason InvalidAccount is reported and kept, also after a restart") {
    write("slurm/reason", "InvalidAccount");
    const Words options = {"--slurm", "--slurm-option=--clusters=far"};
    const BackgroundRun killed(*this, options);
    REQUIRE(eventually([&] { return contains(killed.errors(), "InvalidAccount"); }));
    CHECK(contains(killed.errors(), "`scancel -M far 7`"));
    ::kill(killed.id(), SIGKILL);

    const BackgroundRun resumed(*this, options);
    REQUIRE(eventually([&] { return contains(resumed.errors(), "InvalidAccount"); }));
    fs::remove(path("slurm/reason"));
    CHECK(resumed.wait().json()["students"][0]["total"] == 10);
    CHECK(calls_of("sbatch") == 1);
    CHECK(calls_of("scancel") == 0);
}

TEST_CASE_FIXTURE(ClassOnMockSlurm, "a job that cannot start is cancelled on its own cluster, however that was named") {
    write("slurm/reason", "PartitionTimeLimit");
    Words options = {"--slurm", "--slurm-attempts", "1"};
    SUBCASE("one word") { options.emplace_back("--slurm-option=-Mfar"); }
    SUBCASE("two words") { options.insert(options.end(), {"--slurm-option=-M", "--slurm-option=far"}); }
    SUBCASE("the environment") { environment["SBATCH_CLUSTERS"] = "far"; }
    const CompletedProcess process = run(options);
    CHECK_MESSAGE(process.status == 2, process);
    CHECK(calls_of("scancel -M far 7_0") == 1);
}

}  // namespace cugrade
