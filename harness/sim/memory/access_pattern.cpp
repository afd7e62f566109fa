#include "harness/sim/memory/access_pattern.hpp"

#include <algorithm>

namespace cugrade::sim {
namespace {

constexpr size_t kMostPatterns = 8192;
constexpr uint32_t kLongestExtent = 1U << 30;

// A new pattern costs as much as this many accesses gain from an old one.
constexpr uint32_t kCostOfFailure = 4;
constexpr uint32_t kMostFailures = 256 * kCostOfFailure;
constexpr uint32_t kAccessesBetweenTries = 64;

std::unique_ptr<AccessPattern> make_pattern(const PerLane<uint32_t>& distances, LaneMask lanes, uint32_t access_bytes) {
    auto pattern = std::make_unique<AccessPattern>();
    pattern->distances = distances;
    pattern->lanes = lanes;
    pattern->access_bytes = access_bytes;
    PerLane<uint32_t> sorted;
    for_each_lane(lanes, [&](int lane) {
        pattern->masks[lane] = ~0U;
        sorted[pattern->lane_count++] = distances[lane];
    });
    std::sort(sorted.begin(), sorted.begin() + pattern->lane_count);
    for (uint32_t index = 0; index < pattern->lane_count; ++index) {
        const uint32_t start = sorted[index];
        pattern->has_repeats = pattern->has_repeats || start < pattern->extent;
        if (index == 0 || start > pattern->extent) pattern->runs.push_back({start, start});
        pattern->runs.back().end = pattern->extent = start + access_bytes;
    }
    for (size_t group = 0; group < pattern->groups.size(); ++group) {
        const auto steps_by = [&](uint32_t step) {
            const size_t first = group * AccessPattern::kGroupLanes;
            for (size_t lane = first; lane < first + AccessPattern::kGroupLanes; ++lane) {
                if (distances[lane] != distances[first] + (lane - first) * step) return false;
                if (step != 0 && pattern->masks[lane] == 0) return false;
            }
            return true;
        };
        using enum AccessPattern::Group;
        pattern->groups[group] = steps_by(sizeof(uint32_t)) ? Consecutive : steps_by(0) ? OnOneAddress : Scattered;
    }
    return pattern;
}

}  // namespace

const AccessPattern* AccessPatterns::find(const PerLane<uint32_t>& addresses, LaneMask lanes, uint32_t access_bytes,
                                          PatternGuess& guess) {
    if (guess.failures > kMostFailures) {
        --guess.failures;
        return nullptr;
    }
    uint32_t lowest = ~0U;
    for (int lane = 0; lane < kWarpSize; ++lane)
        lowest = std::min(lowest, addresses[lane] | ((lanes & kLaneBits[lane]) == 0 ? ~0U : 0));
    PerLane<uint32_t> distances;
    uint32_t bits = 0;
    uint32_t sum = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
        distances[lane] = (addresses[lane] - lowest) & ((lanes & kLaneBits[lane]) == 0 ? 0 : ~0U);
        bits |= distances[lane];
        const uint32_t mixed = (distances[lane] + kLaneBits[lane]) * 0x9e3779b1U;
        sum += mixed ^ mixed >> 15;
    }
    const uint64_t hash = uint64_t{lanes} << 32 | (sum + access_bytes);
    const auto known = by_hash_.find(hash);
    if (known != by_hash_.end() && known->second->access_bytes == access_bytes &&
        known->second->distances == distances) {
        guess.failures -= guess.failures > 0 ? 1 : 0;
        return guess.latest = known->second.get();
    }
    guess.failures += kCostOfFailure;
    if (guess.failures > kMostFailures) guess.failures = kMostFailures + kAccessesBetweenTries;
    if (known != by_hash_.end() || by_hash_.size() >= kMostPatterns || bits >= kLongestExtent ||
        bits % access_bytes != 0)
        return nullptr;
    return guess.latest = (by_hash_[hash] = make_pattern(distances, lanes, access_bytes)).get();
}

void AccessPatterns::start_launch() {
    if (by_hash_.size() >= kMostPatterns / 2) by_hash_.clear();
}

}  // namespace cugrade::sim
