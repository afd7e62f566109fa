#include "harness/sim/execute/loop_skipper.hpp"

#include <algorithm>

namespace cugrade::sim {
namespace {

constexpr uint64_t kWatchedTurns = 2;
// The exit test may see a counter one step later than the loop's head does.
constexpr uint64_t kLastTurns = 2;
// Later turns may differ from the first, so one jump goes at most this many times as far as the loop has come.
constexpr uint64_t kLongestJump = 31;

// A power of two, and more for a short loop: its loads may reach a new sector only every few turns.
uint64_t weighted_turns(const Loop& loop) { return std::bit_floor(std::clamp(512U / (loop.end - loop.head), 1U, 16U)); }

int64_t as_signed(uint64_t value, int bits) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); }

}  // namespace

void LoopSkipper::begin_turn(const Context& context, const Loop& loop, LaneMask lanes, BlockMeter& meter) {
    const uint64_t window = weighted_turns(loop);
    if (running_.empty() || running_.back().loop != &loop || running_.back().frame != context.frame) {
        running_.push_back({.loop = &loop, .frame = context.frame, .first_look = window / 4 + 1});
        return;
    }
    Running& running = running_.back();
    if (++running.turn < running.first_look) return;
    if (running.factor > 1) {
        if (running.turn < running.first_look + kWatchedTurns + window) return;
        const uint64_t factor = std::exchange(running.factor, 1);
        weight_ /= factor;
        meter.repeat(context.warp.index, running.start, static_cast<double>(factor - 1));
        jump(context, running, window, factor - 1);
        running.first_look = running.turn += (factor - 1) * window;
    }
    if (std::exchange(running.lanes, lanes) != lanes) running.first_look = running.turn;
    watch_counters(context, running);
    if (running.turn < running.first_look + kWatchedTurns) return;

    const uint64_t left = turns_left(running);
    const uint64_t factor = std::min(left - std::min(left, kLastTurns), kLongestJump * running.turn) / window;
    if (factor < 2) {
        running.first_look = running.turn + (left > 0 ? left + 1 : running.turn);
        return;
    }
    running.factor = factor;
    running.start = meter.progress_of(context.warp.index);
    weight_ *= factor;
}

void LoopSkipper::watch_counters(const Context& context, Running& running) {
    const std::vector<Loop::Counter>& counters = running.loop->counters;
    running.values.resize(counters.size());
    running.steps.resize(counters.size());
    running.is_regular.assign(counters.size(), true);
    for (size_t place = 0; place < counters.size(); ++place) {
        const Lanes& now = context.registers.read(counters[place].number);
        const uint64_t width = low_bits(counters[place].bits);
        // Memory would not jump ahead with it.
        const bool may_step = !running.loop->loaded.contains(counters[place].number);
        for_each_lane(running.lanes, [&](int lane) {
            const uint64_t value = value_in(now, lane) & width;
            const uint64_t step = (value - std::exchange(running.values[place][lane], value)) & width;
            if (std::exchange(running.steps[place][lane], step) != step || (step != 0 && !may_step))
                running.is_regular[place] = false;
        });
    }
}

// Until the first lane may leave. 0 if the counters do not tell.
uint64_t LoopSkipper::turns_left(const Running& running) {
    const std::vector<Loop::Counter>& counters = running.loop->counters;
    uint64_t fewest = UINT64_MAX;
    for (const auto& test : running.loop->exit_tests) {
        const size_t left = std::ranges::find(counters, test[0]) - counters.begin();
        const size_t right = std::ranges::find(counters, test[1]) - counters.begin();
        if (!running.is_regular[left] || !running.is_regular[right]) return 0;
        for_each_lane(running.lanes, [&](int lane) {
            const int64_t gap = as_signed(running.values[right][lane] - running.values[left][lane], test[0].bits);
            const int64_t step = as_signed(running.steps[left][lane] - running.steps[right][lane], test[0].bits);
            if (step != 0 && gap != INT64_MIN && gap / step >= 0) fewest = std::min<uint64_t>(fewest, gap / step);
        });
    }
    return fewest == UINT64_MAX ? 0 : fewest;
}

void LoopSkipper::jump(const Context& context, const Running& running, uint64_t window, uint64_t times) {
    const std::vector<Loop::Counter>& counters = running.loop->counters;
    for (size_t place = 0; place < counters.size(); ++place) {
        if (!running.is_regular[place] || counters[place].number < 0) continue;
        Lanes& values = context.registers.write(counters[place].number, running.lanes);
        for_each_lane(running.lanes, [&](int lane) {
            const uint64_t value = value_in(values, lane);
            const uint64_t gain = window * running.steps[place][lane];
            // One that has not kept its step goes round and round, like the index into a ring of tiles.
            if (((running.values[place][lane] + gain - value) & low_bits(counters[place].bits)) == 0)
                set_value(values, lane, value + times * gain);
        });
    }
}

}  // namespace cugrade::sim
