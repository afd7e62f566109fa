// Right, with the host code that real programs have, a main of its own, and no extern "C".
#include <chrono>
#include <ctime>
#include <iostream>
#include <thread>

__global__ void twice(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

void solve(float* in, float* out, int n, int) {
    const auto start = std::chrono::steady_clock::now();
    std::thread helper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        twice<<<1, n>>>(in, out);
    });
    helper.join();
    cudaDeviceSynchronize();
    const std::time_t moment = 1'000'000'000;
    std::cout << "year " << 1900 + std::localtime(&moment)->tm_year << ", clock "
              << (std::chrono::steady_clock::now() > start ? "runs" : "stands") << std::endl;
}

int main() { std::cout << "main ran" << std::endl; }
