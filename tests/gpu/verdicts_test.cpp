// Right code passes on the GPU, and is timed.
#include "tests/gpu/on_gpu.hpp"
#include "tests/support/every_type.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(OnGpu, "every solution is right, and is timed if its spec has a timing part") {
    const std::vector<FileToCheck> solutions = all_solutions();
    REQUIRE(!solutions.empty());
    for (const Checked& checked : check_files(solutions, "gpu")) {
        INFO(checked);
        CHECK(ran_on_gpu(checked));
        // Speed is not asserted: it depends on the machine, and on who else is using it.
        for (const Json& finding : checked.result.at("findings")) CHECK(finding.at("kind") == "too-slow");
        if (checked.result.at("parts").contains("timing")) {
            check_right_and_timed(checked);
        } else {
            CHECK(checked.status() == "pass");
            CHECK(checked.result.at("timing").is_null());
        }
    }
}

TEST_CASE_FIXTURE(OnGpu, "a missing guard and a single block fail, and one thread per block is slow") {
    const Checked unguarded = check(labelled_case("vector-add/no-bounds-check.cu"));
    CHECK_MESSAGE(unguarded.status() == "fail", unguarded);
    CHECK(unguarded.finding("out-of-bounds").at("severity") == "error");
    CHECK(unguarded.result.at("backends") == Json::array({"gpu"}));

    const Checked one_block = check(labelled_case("vector-add/always-one-block.cu"));
    CHECK_MESSAGE(one_block.status() == "fail", one_block);
    CHECK(one_block.message("unwritten-output") ==
          "1 block × 256 threads reach 256 of 257 elements; c[256] was never written.");

    const Checked one_thread = check(labelled_case("vector-add/one-thread-per-block.cu"));
    CHECK_MESSAGE(one_thread.status() == "slow", one_thread);
    CHECK(one_thread.finding("inefficient").at("severity") == "error");
    CHECK(one_thread.process.status == 1);
    check_right_and_timed(one_thread);
}

TEST_CASE_FIXTURE(OnGpu, "by default the simulator goes first, and keeps wrong code from the GPU") {
    const Checked right = check_file(kVectorAdd, solution_of(kVectorAdd), "auto");
    CHECK(right.result.at("backends") == Json::array({"sim", "gpu"}));
    check_right_and_timed(right);

    const Checked wrong = check_file(kVectorAdd, labelled_case("vector-add/no-bounds-check.cu"), "auto");
    CHECK(wrong.result.at("backends") == Json::array({"sim"}));
}

TEST_CASE_FIXTURE(OnGpu, "copies, streams, pinned memory and managed memory work, also while timed") {
    for (const Checked& checked : check_files({{kVectorAdd, kernel("copies_much")},
                                               {kVectorAdd, kernel("many_streams")},
                                               {kVectorAdd, kernel("pinned_and_managed")}},
                                              "gpu"))
        check_right_and_timed(checked);
    for (const Checked& checked :
         check_files({{"host-device", labelled_case("host-device/ok-pinned-streams-events.cu")},
                      {"host-device", labelled_case("host-device/ok-managed-raii.cu")}},
                     "gpu")) {
        INFO(checked);
        CHECK(checked.is_right());
        CHECK(ran_on_gpu(checked));
    }
}

TEST_CASE_FIXTURE(OnGpu, "the GPU makes and compares every element type") {
    const std::string cases = "[{n: 67, slips: -1}, {n: 100003, large: true}]";
    const Checked right = check_every_type("gpu", cases);
    CHECK_MESSAGE(right.status() == "pass", right);
    CHECK(right.result.at("unmeasured") == 0);
    int place = 0;
    for (const TypeInTest& type : kEveryType) {
        const Checked wrong = check_every_type("gpu", cases, place++);
        CHECK_MESSAGE(wrong.message("wrong-output").starts_with(fmt::format("out_{}[100002] is ", type.name)), wrong);
    }
}

TEST_CASE_FIXTURE(OnGpu, "without the gate, a time is advisory and its points are unmeasured") {
    const Checked checked = check(solution_of(kVectorAdd), "gate");
    check_right_and_timed(checked);
    INFO(checked);
    CHECK(checked.status() == "pass");
    CHECK(checked.result.at("timing").at("advisory").is_string());
    CHECK(checked.result.at("unmeasured") == 2);
    CHECK(checked.points("timing") == 0);
}

}  // namespace cugrade
