// What is stored is used only while it is whole, and only by the engine that made it.
#include "tests/grading/small_class.hpp"

namespace cugrade {
namespace {

struct MixedClass : SmallClass {
    MixedClass() {
        hand_in("s001", "add", right_file());
        hand_in("s002", "add", overrunning_file());
    }
};

void swap_contents(const fs::path& left, const fs::path& right) {
    fs::rename(left, left.string() + ".old");
    fs::rename(right, left);
    fs::rename(left.string() + ".old", right);
}

}  // namespace

TEST_CASE_FIXTURE(MixedClass, "two students' evidence that changed places is run again") {
    grade();
    const std::string before = grades();
    const std::vector<fs::path> files(fs::directory_iterator(path("out/cugrade-data/evidence")), {});
    REQUIRE(files.size() == 2);
    swap_contents(files[0], files[1]);
    CHECK(grade()["files_run"] == 2);
    CHECK(grades() == before);
}

TEST_CASE_FIXTURE(MixedClass, "a copy of the build runs nothing again, and a build that differs runs everything") {
    grade();
    const fs::path support = path("copy/lib/cugrade");
    fs::create_directories(support);
    fs::copy(binary_folder() / "cugrade", path("copy"));
    for (const fs::path& part : fs::directory_iterator(support_folder())) {
        if (part.filename() != "kit") fs::copy(part, support / part.filename(), fs::copy_options::recursive);
    }
    const auto files_run = [&] {
        Words command = words();
        command.insert(command.begin(), path("copy/cugrade"));
        return run_program(command, process_options()).json()["files_run"];
    };
    CHECK(files_run() == 0);
    for (const char* part : {"cugrade-worker", "cugrade-instructor", "harness/gpu/kernels.cu"}) {
        const fs::perms mode = fs::status(support / part).permissions();
        write_file(support / part, read_file(support / part) + "\n");
        fs::permissions(support / part, mode);
        CHECK_MESSAGE(files_run() == 2, part);
    }
}

}  // namespace cugrade
