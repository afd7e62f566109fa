// The patterns in which the kernel `follow` uses shared memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

constexpr int kIdle = -1;

template <class Slot>
std::vector<int> pattern(Slot slot_of) {
    std::vector<int> slots;
    for (int lane = 0; lane < 32; ++lane) slots.push_back(slot_of(lane));
    return slots;
}

// Lanes that differ only in the bits of `alike` share a slot, and up to three quarters of the lanes idle.
inline std::vector<int> random_patterns(int count, uint64_t seed) {
    const auto below = [&](int bound) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        return static_cast<int>((seed >> 33) % bound);
    };
    std::vector<int> slots;
    for (int index = 0; index < count; ++index) {
        const int alike = below(2) == 0 ? below(4) : below(32), range = 4 << below(8), idle_quarters = below(4);
        const int lanes = below(3) == 0 ? 1 + below(32) : 32;
        const std::vector<int> choices = pattern([&](int) { return below(range); });
        for (int lane = 0; lane < 32; ++lane) {
            slots.push_back(below(4) < idle_quarters || lane >= lanes ? kIdle : choices[lane & ~alike]);
        }
    }
    return slots;
}

struct Patterns {
    std::string name;
    std::string type;  // Of an element.
    std::vector<int> slots;
};

inline std::vector<Patterns> all_patterns() {
    std::vector<Patterns> all = {{"shared-bytes-random", "char", random_patterns(500, 1)},
                                 {"shared-float-random", "float", random_patterns(500, 4)}};
    for (const std::string type : {"double", "float4"}) {
        const std::string prefix = "shared-" + type;
        all.push_back({prefix + "-in-order", type, pattern([](int lane) { return lane; })});
        all.push_back({prefix + "-stride-2", type, pattern([](int lane) { return 2 * lane; })});
        all.push_back({prefix + "-broadcast", type, pattern([](int) { return 3; })});
        all.push_back({prefix + "-pairs", type, pattern([](int lane) { return lane / 2 * 2; })});
        all.push_back({prefix + "-random", type, random_patterns(500, type == "double" ? 8 : 16)});
    }
    return all;
}
