// The workloads' data and their check, shared by the CUDA program and its OpenCL twin.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

constexpr int kBlock = 256;
constexpr int kTile = 16;
constexpr int kBins = 256;

struct Workload {
    // `matmul N` is a tiled product of N x N matrices. `add`, `sum`, `histogram` and `collatz` take N elements.
    Workload(int count, char** words) {
        if (count != 3) std::exit(2);
        name = words[1];
        n = std::stoi(words[2]);
        a.resize(static_cast<size_t>(n) * (name == "matmul" ? n : 1));
        b.resize(name == "add" || name == "matmul" ? a.size() : 1);
        c.resize(name == "sum" ? n / kBlock : name == "histogram" ? kBins : a.size());
        const bool is_random = name == "histogram" || name == "collatz";
        unsigned state = 1;
        // Plain pointers, since nvcc does not optimise host code.
        for (float *value = a.data(), *const end = value + a.size(); value != end; ++value) {
            state = state * 1664525 + 1013904223;
            *value = static_cast<float>(state >> (is_random ? 24 : 29));
        }
        std::copy_n(a.data(), b.size(), b.data());
    }

    static size_t bytes(const std::vector<float>& buffer) { return buffer.size() * sizeof(float); }

    template <class LaunchAndWait>
    void time(LaunchAndWait launch_and_wait) {
        const auto start = std::chrono::steady_clock::now();
        launch_and_wait();
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    bool is_right() const {
        if (name == "histogram") {
            std::vector<int> counts(kBins);
            for (const float value : a) ++counts[static_cast<size_t>(value)];
            return std::memcmp(counts.data(), c.data(), bytes(c)) == 0;
        }
        const char kind = name[0];
        const float* const left = a.data();
        const float* const right = b.data();
        const float* const results = c.data();
        for (size_t index = 0, count = c.size(); index < count; ++index) {
            const float expected = kind == 'a' ? left[index] + right[index] : expected_at(kind, index);
            if (results[index] != expected) return false;
        }
        return true;
    }

    float expected_at(char kind, size_t index) const {
        const size_t size = n;
        const float* const left = a.data();
        const float* const right = b.data();
        float expected = 0;
        for (size_t step = 0; kind == 'm' && step < size; ++step)
            expected += left[index / size * size + step] * right[step * size + index % size];
        for (size_t step = 0; kind == 's' && step < kBlock; ++step) expected += left[index * kBlock + step];
        for (int x = kind == 'c' ? static_cast<int>(left[index]) : 0; x > 1; x = x % 2 == 0 ? x / 2 : 3 * x + 1)
            ++expected;
        return expected;
    }

    // Prints the kernel's time if its result is right, and returns the exit status.
    int finish() const {
        if (!is_right()) return 1;
        std::printf("%.6f\n", seconds);
        return 0;
    }

    std::string name;
    int n = 0;
    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> c;  // A histogram keeps ints there.
    double seconds = 0;
};
