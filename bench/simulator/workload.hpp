// The workloads' data and their check, shared by the CUDA program and its OpenCL twin.
#pragma once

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
        for (size_t index = 0; index < a.size(); ++index) {
            state = state * 1664525 + 1013904223;
            a[index] = static_cast<float>(is_random ? state >> 24 : index % 7);
        }
        for (size_t index = 0; index < b.size(); ++index) b[index] = static_cast<float>(index % 5);
    }

    static size_t bytes(const std::vector<float>& buffer) { return buffer.size() * sizeof(float); }

    template <class LaunchAndWait>
    void time(LaunchAndWait launch_and_wait) {
        const auto start = std::chrono::steady_clock::now();
        launch_and_wait();
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    bool is_right() const {
        const size_t size = n;
        if (name == "histogram") {
            std::vector<int> counts(kBins);
            for (const float value : a) ++counts[static_cast<size_t>(value)];
            return std::memcmp(counts.data(), c.data(), bytes(c)) == 0;
        }
        const char kind = name[0];
        for (size_t index = 0; index < c.size(); ++index) {
            float expected = kind == 'a' ? a[index] + b[index] : 0;
            for (size_t step = 0; kind == 'm' && step < size; ++step)
                expected += a[index / size * size + step] * b[step * size + index % size];
            for (size_t step = 0; kind == 's' && step < kBlock; ++step) expected += a[index * kBlock + step];
            for (int x = kind == 'c' ? static_cast<int>(a[index]) : 0; x > 1; x = x % 2 == 0 ? x / 2 : 3 * x + 1)
                ++expected;
            if (c[index] != expected) return false;
        }
        return true;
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
