// Work in different streams overlaps, and the time shows it. On the mock driver, each addition takes 100 µs.
#include "tests/mock_gpu/mock_class.hpp"

namespace cugrade {
namespace {

// `order` is the calls of solve. half(0, s) and half(1, s) each add one half of the arrays in stream s.
std::string halves_file(const std::string& order) {
    return R"(__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
extern "C" void solve(const float* a, const float* b, float* c, int n) {
    cudaStream_t one, two;
    cudaEvent_t start, end;
    cudaStreamCreate(&one), cudaStreamCreate(&two), cudaEventCreate(&start), cudaEventCreate(&end);
    const auto half = [&](int which, cudaStream_t stream) {
        const int first = which * (n / 2);
        add<<<n / 256 + 1, 256, 0, stream>>>(a + first, b + first, c + first, which == 0 ? n / 2 : n - first);
    };
)" + order +
           "\n}\n";
}

}  // namespace

TEST_CASE_FIXTURE(MockClass, "kernels in different streams overlap, unless one has to wait for the other") {
    const auto ratio_of = [&](const std::string& order) {
        const Checked checked = check(halves_file(order));
        INFO(checked);
        CHECK(checked.is_right());
        return checked.result.at("timing").at("ratio").get<double>();
    };
    // The events must not part the kernels, and they must measure the overlap too.
    CHECK(ratio_of(R"(cudaEventRecord(start, one), half(0, one), cudaEventRecord(end, one), half(1, two);
        float milliseconds = 0;
        cudaEventRecord(end), cudaEventSynchronize(end), cudaEventElapsedTime(&milliseconds, start, end);
        if (milliseconds > 0.11f || milliseconds <= 0) half(0, one);)") == 1);
    CHECK(ratio_of("half(0, one), half(0, one), half(1, two), half(1, two), half(1, two);") == 3);
    CHECK(ratio_of(R"(half(0, one), half(1, two), half(1, two), cudaEventRecord(end, two);
        cudaStreamWaitEvent(one, end), half(1, one);)") == 3);
}

}  // namespace cugrade
