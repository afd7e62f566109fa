#include "harness/runtime/order/stream_assignment.hpp"

#include <algorithm>

namespace cugrade {
namespace {

// The earlier places that the last one waits for directly, and not through another of them. The latest comes first.
std::vector<uint32_t> direct_predecessors(std::span<const StreamCommand* const> owners) {
    std::vector<uint32_t> places;
    Clock reached;
    for (auto place = static_cast<uint32_t>(owners.size() - 1); place-- > 0;) {
        if (!owners[place]->is_in(owners.back()->clock) || owners[place]->is_in(reached)) continue;
        places.push_back(place);
        reached.join(owners[place]->clock);
    }
    return places;
}

}  // namespace

std::vector<StreamAssignment> assign_streams(std::span<const StreamCommand* const> owners) {
    std::vector<StreamAssignment> assignments;
    std::vector<uint32_t> last_places;  // By stream.
    for (uint32_t place = 0; place < owners.size(); ++place) {
        const auto is_awaited = [&](uint32_t last) { return owners[last]->is_in(owners[place]->clock); };
        auto chosen = std::ranges::find_if(last_places, is_awaited);
        if (chosen == last_places.end()) {
            // The oldest work is the most likely to have finished.
            chosen = last_places.size() < StreamAssignment::kMostStreams ? last_places.insert(chosen, place)
                                                                         : std::ranges::min_element(last_places);
        }
        *chosen = place;
        const auto stream = static_cast<uint32_t>(chosen - last_places.begin());
        std::vector<uint32_t> waits_for = direct_predecessors(owners.first(place + 1));
        std::erase_if(waits_for, [&](uint32_t earlier) { return assignments[earlier].stream == stream; });
        assignments.push_back({stream, std::move(waits_for)});
    }
    return assignments;
}

}  // namespace cugrade
