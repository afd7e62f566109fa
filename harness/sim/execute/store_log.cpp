#include "harness/sim/execute/store_log.hpp"

#include "harness/sim/execute/pattern_copy.hpp"

namespace cugrade::sim {
namespace {

// A huge page that nothing has touched is slow to get. If several cores first wrote to it at once, each would fill a
// page with zeros. So the one that will write its first byte asks for it now.
void prepare_page(const Access& store) {
    constexpr uint64_t kHugePageBytes = 2 << 20;
    const auto data = reinterpret_cast<uint64_t>(store.region.data);
    const uint64_t page = round_up(data + store.start, kHugePageBytes) - data;
    if (page < store.start + store.pattern->runs[0].end)
        populate(store.region.data + page, std::min(kHugePageBytes, store.region.bytes - page));
}

}  // namespace

void StoreLog::add(const Context& context, const Access& store) {
    const size_t target = std::ranges::find(targets_, &store.region, &Target::region) - targets_.begin();
    if (target == targets_.size()) targets_.push_back({&context.machine.region_of(*store.region.allocation)});
    if (store.region.undefined_bytes() != 0) prepare_page(store);
    const Instruction& instruction = store.instruction;
    stores_.emplace_back() = {&instruction, store.pattern, store.start, target};
    for (int element = 0; element < instruction.element_count; ++element) {
        const Lanes& values = context.registers.read(instruction.sources[element]);
        words_.push_back(values.low);
        if (instruction.element_bytes == 8) words_.push_back(values.high);
    }
}

void StoreLog::clear() {
    stores_.clear();
    words_.clear();
    targets_.clear();
    stores_done_ = words_done_ = 0;
}

[[gnu::flatten]] LaneMask StoreLog::write(const Store& store) {
    const auto next_words = [&](int /*element*/, bool /*is_high*/) -> const auto& { return words_[words_done_++]; };
    std::byte* const data = targets_[store.target].region->data + store.start;
    return store_by_pattern(*store.instruction, *store.pattern, data, next_words);
}

LaneMask StoreLog::replay_next() {
    const Store& store = stores_[stores_done_++];
    Region& region = *targets_[store.target].region;
    const LaneMask unchanged = write(store);
    region.make_defined(store.start, *store.pattern);
    if (unchanged != store.pattern->lanes) region.note_change();
    return unchanged;
}

void StoreLog::write_data() {
    for (const Store& store : stores_) {
        Target& target = targets_[store.target];
        target.has_changed = write(store) != store.pattern->lanes || target.has_changed;
        if (target.region->undefined_bytes() == 0) continue;
        for (const AccessPattern::Run& run : store.pattern->runs) {
            if (target.runs.empty() || target.runs.back().second != store.start + run.start)
                target.runs.emplace_back(store.start + run.start, 0);
            target.runs.back().second = store.start + run.end;
        }
    }
}

void StoreLog::note_writes() {
    for (const Target& target : targets_) {
        for (const auto& [start, end] : target.runs) target.region->make_defined(start, end - start);
        if (target.has_changed) target.region->note_change();
    }
}

}  // namespace cugrade::sim
