#include "tests/gpu/on_gpu.hpp"
#include "tests/grading/small_class.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(OnGpu, "in a class, no submission's mark depends on what ran on the GPU before it") {
    const auto of_ours = [](const char* name) { return read_file(kernel(name)); };
    const std::pair<std::string, std::string> files_and_verdicts[] = {
        {of_ours("uses_up_the_heap"), "pass"},
        {of_ours("needs_the_heap"), "pass"},
        {of_ours("overruns_when_large"), "fail"},
        {right_file(), "pass"},
        {read_file(labelled_case("vector-add/one-thread-per-block.cu")), "slow"},
        {of_ours("remembers_its_answer"), "fail"},
        {right_file() + "// Again.\n", "pass"},
    };
    SmallClass school;
    school.write_spec("add", 4, "256", "warnings: [leak]\ntiming: {points: 2, case: {n: 33554435}, max_ratio: 2}");
    const auto student = [](size_t index) { return fmt::format("s{:03}", index); };
    for (size_t index = 0; index < std::size(files_and_verdicts); ++index) {
        school.hand_in(student(index), "add", files_and_verdicts[index].first);
        school.write("class/" + student(index) + "/add.cuh", read_file(kernel("add").replace_extension("cuh")));
    }
    for (const char* backend : {"auto", "gpu"}) {
        school.out = school.backend = backend;
        school.grade({"--jobs", "1"});  // One lane, so they run in this order.
        for (size_t index = 0; index < std::size(files_and_verdicts); ++index) {
            const Json result = school.result(student(index));
            INFO(backend, ": ", result.dump(2));
            CHECK(result.at("status") == files_and_verdicts[index].second);
            CHECK(result.at("unmeasured") == 0);
            CHECK(result.at("timing").is_object() == (result.at("status") != "fail"));
        }
    }
}

TEST_CASE_FIXTURE(OnGpu, "no file in a class sees what another left in its context") {
    SmallClass school;
    school.backend = "gpu";
    for (const char* student : {"s001", "s002", "s003"}) {
        school.hand_in(student, "add", read_file(kernel("counts_its_context")) + "// " + student + "\n");
        school.write(fmt::format("class/{}/add.cuh", student), read_file(kernel("add").replace_extension("cuh")));
    }
    school.grade({"--jobs", "1"});
    // All are right, so only what they print can tell a used context from a new one.
    const std::string printed = school.result("s001").at("printed");
    CHECK(contains(printed, "free blocks"));
    CHECK(!contains(printed, " 0 free blocks"));
    for (const char* student : {"s002", "s003"}) CHECK(school.result(student).at("printed") == printed);
}

}  // namespace cugrade
