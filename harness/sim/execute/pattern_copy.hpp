// Copies between memory and the lanes of a warp whose addresses have a pattern. `data` is at the lowest address.
#pragma once

#include <cstring>

#include "harness/sim/decode/code.hpp"
#include "harness/sim/memory/access_pattern.hpp"

namespace cugrade::sim {

constexpr int kGroupLanes = AccessPattern::kGroupLanes;

// The compiler turns these into the vector instructions of x86 or Arm.
using Word [[gnu::may_alias]] = uint32_t;
using GroupWords [[gnu::vector_size(kGroupLanes * sizeof(uint32_t)), gnu::may_alias, gnu::aligned(4)]] = uint32_t;

template <class T>
void gather(const AccessPattern& pattern, const std::byte* data, PerLane<T>& values) {
    using enum AccessPattern::Group;
#pragma GCC unroll 4
    for (int first = 0; first < kWarpSize; first += kGroupLanes) {
        const auto group = sizeof(T) == sizeof(uint32_t) ? pattern.groups[first / kGroupLanes] : Scattered;
        if (group == Scattered) {
#pragma GCC unroll 8
            for (int lane = first; lane < first + kGroupLanes; ++lane)
                std::memcpy(&values[lane], data + pattern.distances[lane], sizeof(T));
            continue;
        }
        const std::byte* const place = data + pattern.distances[first];
        *reinterpret_cast<GroupWords*>(&values[first]) = group == Consecutive
                                                             ? *reinterpret_cast<const GroupWords*>(place)
                                                             : GroupWords{} + *reinterpret_cast<const Word*>(place);
    }
}

// Returns the lanes whose value differs from the old one, and perhaps some idle lanes.
template <class T>
LaneMask scatter(const AccessPattern& pattern, std::byte* data, const PerLane<uint32_t>& words) {
    PerLane<T> old;
    gather(pattern, data, old);
    LaneMask changed = 0;
    for (int lane = 0; lane < kWarpSize; ++lane)
        changed |= old[lane] != static_cast<T>(words[lane]) ? kLaneBits[lane] : 0;
    LaneMask left = pattern.lanes;
    for (int first = 0; first < kWarpSize && sizeof(T) == sizeof(uint32_t); first += kGroupLanes) {
        if (pattern.groups[first / kGroupLanes] != AccessPattern::Group::Consecutive) continue;
        *reinterpret_cast<GroupWords*>(data + pattern.distances[first]) =
            *reinterpret_cast<const GroupWords*>(&words[first]);
        left &= ~(low_bits(kGroupLanes) << first);
    }
    for_each_lane(left, [&](int lane) {
        const auto value = static_cast<T>(words[lane]);
        std::memcpy(data + pattern.distances[lane], &value, sizeof value);
    });
    return changed;
}

// For a pattern without repeats. `words_of(element, is_high)` is called in the order of the addresses. Returns the
// lanes that changed nothing.
template <class Source>
LaneMask store_by_pattern(const Instruction& store, const AccessPattern& pattern, std::byte* data, Source words_of) {
    const uint32_t size = store.element_bytes;
    LaneMask changed = 0;
    for (int element = 0; element < store.element_count; ++element, data += size) {
        const PerLane<uint32_t>& low = words_of(element, false);
        changed |= size == 1   ? scatter<uint8_t>(pattern, data, low)
                   : size == 2 ? scatter<uint16_t>(pattern, data, low)
                               : scatter<uint32_t>(pattern, data, low);
        if (size == 8) changed |= scatter<uint32_t>(pattern, data + 4, words_of(element, true));
    }
    return pattern.lanes & ~changed;
}

}  // namespace cugrade::sim
