#include "grader/report/command_text.hpp"
#include "tests/student/student_course.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

struct DoctorRun : StudentCourse {
    Json report;
    int status = 0;

    // With the mock driver, which finds no GPU unless told of one.
    void check(decltype(ProcessOptions::environment) environment = {}) {
        environment.emplace("LD_LIBRARY_PATH", binary_folder() / "mock-driver");
        const CompletedProcess process = run_cugrade({"doctor", "--format", "json"}, {path(), environment});
        report = process.json();
        status = process.status;
    }

    std::string field(const std::string& name, const char* key) const {
        for (const Json& check : report.at("checks")) {
            if (check.at("name") == name) return check.at(key);
        }
        return "absent";
    }
};

}  // namespace

TEST_CASE_FIXTURE(DoctorRun, "without a GPU the machine is ready, and the limits are the simulator's") {
    check();
    INFO(report.dump(1));
    CHECK(status == 0);
    for (const char* name : {"cache", "toolkit", "host-compiler", "simulator", "driver", "editor"})
        CHECK(field(name, "status") == "ok");
    CHECK(field("gpu", "status") == "limited");
    CHECK(contains(field("gpu", "remedy"), "CUDA_VISIBLE_DEVICES"));
    CHECK(report.at("limits").at("block").dump() == "[1024,1024,64]");
    CHECK(report.at("limits").at("grid").dump() == "[2147483647,65535,65535]");
    CHECK(contains(run({"doctor"}).output, "1,024 threads in all"));
}

TEST_CASE_FIXTURE(DoctorRun, "a GPU is described, and an old one or an old driver gets its remedy") {
    check({{"MOCK_CAPABILITY", "86"}, {"MOCK_DRIVER_VERSION", "99010"}});
    CHECK(field("driver", "detail") == "supports CUDA 99.1");
    CHECK(field("gpu", "detail") == "Mock GPU, compute capability 8.6, 16 GiB");
    CHECK(report.at("limits").at("device") == "Mock GPU");

    check({{"MOCK_CAPABILITY", "61"}, {"MOCK_DRIVER_VERSION", "11080"}});
    CHECK(status == 0);
    CHECK(contains(field("driver", "remedy"), "Update the driver"));
    CHECK(contains(field("gpu", "remedy"), "7.5 or later"));
    CHECK(report.at("limits").at("device") == "the simulator");
}

TEST_CASE_FIXTURE(DoctorRun,
                  "what keeps any check from working is named with its remedy, and the rest is still tried") {
    const std::array<std::string, 3> troubles[] = {{"toolkit", "CUGRADE_NVCC", "Set it to the nvcc"},
                                                   {"host-compiler", "NVCC_CCBIN", "Set it to a g++"},
                                                   {"cache", "CUGRADE_CACHE", "Set CUGRADE_CACHE"}};
    for (const auto& [name, variable, remedy] : troubles) {
        check({{variable, path() / kKernel / "none"}});
        CHECK(status == 2);
        CHECK(report.at("ready") == false);
        CHECK(field(name, "status") == "broken");
        CHECK(contains(field(name, "remedy"), remedy));
        CHECK(field("simulator", "status") == "skipped");
        CHECK(field("driver", "status") == "ok");
    }
    check({{"CUGRADE_WITHOUT", "seccomp,landlock,user,bubblewrap"}});
    CHECK(status == 0);
    CHECK(field("confinement", "status") == "limited");
}

TEST_CASE_FIXTURE(DoctorRun, "cugrade renews its own .clangd, and never touches the user's") {
    run({"clangd"});
    const std::string written = read(".clangd");
    const StudentCourse moved;
    moved.write(".clangd", written);
    moved.run({"clangd"});
    CHECK(contains(moved.read(".clangd"), moved.path().string()));

    for (const std::string& own : {written + "    - -DMINE\n", std::string("CompileFlags: {Add: [-DMINE]}")}) {
        write(".clangd", own);
        check();
        CHECK(read(".clangd") == own);
        CHECK(contains(field("editor", "remedy"), ".cugrade/clangd/clangd.yaml"));
    }
    fs::rename(path() / ".clangd", path() / "compile_flags.txt");
    run({"clangd"});
    CHECK(!fs::exists(path() / ".clangd"));
}

TEST_CASE_FIXTURE(StudentCourse, "clangd finds the real errors in CUDA, and no others") {
    if (program_on_path("clangd").empty()) skip_test("there is no clangd on the PATH");
    write(kKernel, read(kKernel) + R"(
#include <cassert>
#include <cstdio>
#include <vector>
__constant__ float weights[4];
int on_host();
__global__ void everything(float* out, cudaTextureObject_t texture) {
    __shared__ float tile[32];
    const int i = min(blockIdx.x * blockDim.x + threadIdx.x, gridDim.y);
    tile[i] = sqrtf(weights[0]) + __expf(1) + tex2D<float>(texture, 1, 2);
    __syncthreads();
    assert(i < warpSize);
    printf("%d\n", on_host());
    atomicAdd(out, __shfl_down_sync(~0U, tile[0], 1));
}
void launch(float* out) {
    std::vector<float> values(4);
    cudaMalloc(&out, 4);
    cudaMemcpyToSymbol(weights, values.data(), 4);
    everything<<<dim3(1, 2), 32, 0>>>(out, 0);
    cudaFree(misspelt);
})");
    run({"clangd"});
    const std::string log =
        shell("clangd --check=" + std::string(kKernel) + " --check-lines=1", {path(), {{"XDG_CONFIG_HOME", path()}}})
            .errors;
    INFO(log);
    CHECK(contains(log, "'on_host'"));
    CHECK(contains(log, "'misspelt'"));
    CHECK(contains(log, "All checks completed, 2 errors"));
}

}  // namespace cugrade
