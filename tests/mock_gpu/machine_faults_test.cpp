// What goes wrong with the GPU costs no student a point, and is not remembered.
#include "tests/mock_gpu/mock_class.hpp"

namespace cugrade {

TEST_CASE_FIXTURE(MockClass, "a fault of the GPU leaves points unmeasured, and the next run measures them") {
    const auto healthy = environment;
    std::string reason;
    const auto with = [&](const char* variable, const char* value, const char* expected) {
        environment[variable] = value;
        reason = expected;
    };
    SUBCASE("an ECC error") { with("MOCK_LAUNCH_ERROR", "214", "error 214"); }
    SUBCASE("a driver that fails to look up the kernel") { with("MOCK_LOOKUP_ERROR", "999", "cannot find a kernel"); }
    SUBCASE("memory that another program has") { with("MOCK_TAKEN_MIB", "16300", "too little of it is free"); }
    SUBCASE("a disturbed timing") { with("MOCK_BUSY_PERCENT", "50", "another process was using the GPU"); }
    SUBCASE("a GPU that is lost, with the error of a wrong kernel") {
        environment["MOCK_LOST"] = "1";
        with("MOCK_LAUNCH_ERROR", "700", "cannot open the GPU");
    }
    SUBCASE("a kernel that runs out of time on a busy GPU") {
        environment["MOCK_BUSY_PERCENT"] = "90";
        with("MOCK_LAUNCH_ERROR", "702", "ran out of time while another process");
    }
    hand_in("s001", "add", adding_file("unlucky"));
    run();
    check_unmeasured(result("s001"), 2, reason);
    environment = healthy;
    fs::remove(path("mock/lost"));
    grade();
    check_full_marks(result("s001"));
}

TEST_CASE_FIXTURE(MockClass,
                  "a kernel's fault counts if the GPU works afterwards, and an unspecified one if it repeats") {
    hand_in("s001", "add", adding_file("unlucky"));
    const auto contexts_for = [&](const char* error) {
        environment["MOCK_LAUNCH_ERROR"] = error;
        write("mock/log", "");
        grade({"--fresh"});
        CHECK(result("s001").at("status") == "fail");
        return std::ranges::count_if(
            events(), [](const auto& process) { return contains(join(process.second, " "), "unlucky"); });
    };
    CHECK(contexts_for("700") == 2);  // One for each small case.
    CHECK(contexts_for("719") == 4);
}

}  // namespace cugrade
