// Loops over the lanes of a warp, written so that the compiler vectorises them.
#pragma once

#include <bit>

#include "harness/sim/alu/operation.hpp"

// For a loop over all lanes: once it is vectorised, few turns are left. Clang unrolls it by itself.
#ifdef __clang__
#define CUGRADE_UNROLL
#else
#define CUGRADE_UNROLL _Pragma("GCC unroll 4")
#endif

namespace cugrade::sim {

constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class T>
using PerLane = std::array<T, kWarpSize>;

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, int lane) { return (lanes >> lane & 1) != 0; }
constexpr int first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

// Baseline x86-64 has no shift by a different count in each element, but it can read this table.
constexpr PerLane<LaneMask> kLaneBits = [] {
    PerLane<LaneMask> bits{};
    for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = lane_bit(lane);
    return bits;
}();

template <class Action>
[[gnu::always_inline]] inline void for_each_lane(LaneMask lanes, Action action) {
    for (; lanes != 0; lanes &= lanes - 1) action(first_lane(lanes));
}

inline uint64_t value_in(const Lanes& lanes, int lane) { return uint64_t{lanes.high[lane]} << 32 | lanes.low[lane]; }

inline void set_value(Lanes& lanes, int lane, uint64_t value) {
    lanes.low[lane] = static_cast<uint32_t>(value);
    lanes.high[lane] = static_cast<uint32_t>(value >> 32);
}

// Those of the lanes that hold what the first of them does.
inline LaneMask lanes_like_first(const Lanes& values, LaneMask lanes) {
    const uint64_t first = value_in(values, first_lane(lanes));
    LaneMask alike = 0;
    for_each_lane(lanes, [&](int lane) { alike |= value_in(values, lane) == first ? lane_bit(lane) : 0; });
    return alike;
}

[[gnu::always_inline]] inline LaneMask true_lanes(const Lanes& predicate) {
    LaneMask lanes = 0;
    CUGRADE_UNROLL
    for (int lane = 0; lane < kWarpSize; ++lane) lanes |= kLaneBits[lane] & -(predicate.low[lane] & 1);
    return lanes;
}

[[gnu::always_inline]] inline void blend(PerLane<uint32_t>& __restrict into, const PerLane<uint32_t>& __restrict from,
                                         LaneMask lanes) {
    CUGRADE_UNROLL
    for (int lane = 0; lane < kWarpSize; ++lane) {
        const uint32_t kept = (lanes & kLaneBits[lane]) == 0 ? ~0U : 0;
        into[lane] = (into[lane] & kept) | (from[lane] & ~kept);
    }
}

[[gnu::always_inline]] inline void fill_lanes(PerLane<uint32_t>& into, uint32_t value, LaneMask lanes) {
    if (lanes == kAllLanes) {
        CUGRADE_UNROLL
        for (int lane = 0; lane < kWarpSize; ++lane) into[lane] = value;
        return;
    }
    PerLane<uint32_t> repeated;
    repeated.fill(value);
    blend(into, repeated, lanes);
}

}  // namespace cugrade::sim
