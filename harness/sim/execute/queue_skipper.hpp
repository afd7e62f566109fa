// Leaves out most of a work queue, which the first block would otherwise empty alone.
//
// Once the block has drawn from one counter very often, each draw moves the counter on further than it asked for.
#pragma once

#include <cstring>

#include "harness/sim/checkers/checker.hpp"

namespace cugrade::sim {

class QueueSkipper {
public:
    // After each access. `weight` is above 1 in a loop whose turns can be counted, and so is no queue.
    void on_access(const Access& access, uint64_t weight) {
        constexpr uint64_t kPlainDraws = 256;
        constexpr uint64_t kLongestSkip = 32;  // As a share of the draws so far: one in this many.
        if (access.kind != AccessKind::Atomic || !access.observes || access.region.space != Space::Global ||
            !access.instruction.counts())
            return;
        std::byte* const counter = access.region.data + access.offsets()[first_lane(access.who.lanes)];
        if (draws_ == 0) counter_ = counter;
        if (counter != counter_) return;
        is_queue_ = is_queue_ && weight == 1 && access.instruction.combine == Combine::Add;
        uint64_t value = 0;
        std::memcpy(&value, counter, access.instruction.element_bytes);
        if (++draws_ > kPlainDraws && is_queue_ && value != value_) {
            const uint64_t skipped = (draws_ + skipped_) / kLongestSkip;
            skipped_ += skipped;
            value += skipped * (value - value_);
            std::memcpy(counter, &value, access.instruction.element_bytes);
        }
        value_ = value;
    }

    // The whole queue, as a multiple of the part that ran.
    double repeats() const {
        return skipped_ == 0 ? 1 : 1 + static_cast<double>(skipped_) / static_cast<double>(draws_);
    }

    // The counter, if the block drew from it just once and so made it that number.
    std::byte* counter_at(uint64_t blocks) const { return draws_ == 1 && value_ == blocks ? counter_ : nullptr; }

private:
    std::byte* counter_ = nullptr;
    uint64_t value_ = 0;  // After the latest draw.
    uint64_t draws_ = 0;
    uint64_t skipped_ = 0;
    bool is_queue_ = true;
};

}  // namespace cugrade::sim
