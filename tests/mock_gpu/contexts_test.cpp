// Who has the GPU open, and when.
#include <fcntl.h>
#include <sys/file.h>

#include <future>

#include "tests/mock_gpu/mock_class.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(MockClass, "each student's file has a context of its own, which opens and closes between timings") {
    SUBCASE("on a GPU that admits several processes") {}
    SUBCASE("in Exclusive_Process mode") { environment["MOCK_EXCLUSIVE"] = "1"; }
    const Words students = {"s001", "s002", "s003", "s004"};
    for (const std::string& student : students) hand_in(student, "add", adding_file("add_" + student));
    grade({"--jobs", "3"});
    for (const std::string& student : students) check_full_marks(result(student));
    size_t contexts_used = 0;
    for (const auto& process : events()) {
        const Words& seen = process.second;
        INFO(join(seen, " "));
        CHECK(seen.front() == "opened");
        CHECK(seen.back() == "closed");
        CHECK(std::ranges::count(seen, "disturbed") == 0);
        const auto files = std::ranges::count_if(seen, [](const std::string& one) { return contains(one, "add_s0"); });
        CHECK(files <= 1);
        contexts_used += files;
    }
    CHECK(contexts_used == students.size());
}

TEST_CASE_FIXTURE(MockClass, "checks that run side by side take turns on an exclusive GPU") {
    environment["MOCK_EXCLUSIVE"] = "1";
    const fs::path file = write("tried.cu", adding_file("add_s001"));
    std::vector<std::future<Checked>> checks(3);
    for (std::future<Checked>& one : checks)
        one = std::async(std::launch::async, [&] { return check_file("add", file, "auto", process_options()); });
    for (std::future<Checked>& one : checks) check_full_marks(one.get().result);
}

TEST_CASE_FIXTURE(MockClass, "an exclusive GPU that another program holds leaves points unmeasured until it is free") {
    environment["MOCK_EXCLUSIVE"] = "1";
    hand_in("s001", "add", adding_file("add_s001"));
    Descriptor holder(::open(write("mock/gpu", "").c_str(), O_RDONLY | O_CLOEXEC));
    REQUIRE(::flock(holder.get(), LOCK_EX) == 0);
    run();
    check_unmeasured(result("s001"), 2, "(Exclusive_Process mode), and another program is using it");
    holder.reset();
    grade();
    check_full_marks(result("s001"));
}

}  // namespace cugrade
