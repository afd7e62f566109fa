// A class that is graded on the mock driver's GPU, for GPUs and faults that no test machine has.
#pragma once

#include "tests/grading/small_class.hpp"

namespace cugrade {

constexpr const char* kMockTiming = "timing: {points: 2, case: {n: 20003}, max_ratio: 1.5}";

// A right answer. The mock driver goes by the kernel's name.
inline std::string adding_file(const std::string& kernel, const std::string& sum = "a[i] + b[i]") {
    return fmt::format(R"(__global__ void {0}(const float* a, const float* b, float* c, int n) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = {1};
}}
extern "C" void solve(const float* a, const float* b, float* c, int n) {{ {0}<<<(n + 255) / 256, 256>>>(a, b, c, n); }}
)",
                       kernel, sum);
}

// Its exercise `add` is worth 12 points, 2 of them for time.
struct MockClass : SmallClass {
    explicit MockClass(const Words& exercises = {"add"}) : SmallClass(exercises) {
        write_spec("add", 4, "256", kMockTiming);
        backend = "auto";
        environment = {{"LD_LIBRARY_PATH", binary_folder() / "mock-driver"},
                       {"CUDA_VISIBLE_DEVICES", "0"},
                       {"MOCK_CAPABILITY", "86"},
                       {"MOCK_DRIVER_VERSION", "99000"},
                       {"MOCK_FOLDER", write("mock/log", "").parent_path()}};
    }

    // What the driver was asked to do, by process.
    std::map<std::string, Words> events() const {
        std::map<std::string, Words> by_process;
        for (const std::string& line : split(trim(read_file(path("mock/log"))), '\n'))
            by_process[std::string(before(line, " "))].emplace_back(after(line, " "));
        return by_process;
    }

    Checked check(const std::string& text, const std::string& id = "add") const {
        return check_file(id, write("tried.cu", text), backend, process_options());
    }
};

inline void check_full_marks(const Json& result) {
    INFO(result.dump(2));
    CHECK(result.at("status") == "pass");
    CHECK(result.at("score") == 12);
    CHECK(result.at("timing").at("ratio") == 1);
}

inline void check_unmeasured(const Json& result, double points, const std::string& reason) {
    INFO(result.dump(2));
    CHECK(result.at("status") == "pass");
    REQUIRE(result.at("unmeasured") == points);
    CHECK(result.at("score").get<double>() + points == result.at("max_score"));
    CHECK(contains(result.at("unmeasured_reason").get<std::string>(), reason));
}

}  // namespace cugrade
