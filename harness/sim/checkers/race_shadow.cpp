#include "harness/sim/checkers/race_shadow.hpp"

namespace cugrade::sim {
namespace {

// Gives each part of a cell what the whole had. It leaves untouched the pages that would get only zeros.
template <class Cell, class Test>
void split_mapping(Mapping& cells, uint64_t new_count, uint32_t shift, Test is_set) {
    if (!cells) return;
    Mapping finer(new_count * sizeof(Cell));
    for (uint64_t cell = 0; cell < new_count; ++cell) {
        if (const Cell& whole = cells.as<Cell>()[cell >> shift]; is_set(whole)) finer.as<Cell>()[cell] = whole;
    }
    cells = std::move(finer);
}

}  // namespace

void TraceLists::add(uint64_t cell, uint64_t cell_count, Trace trace, LaneMask lanes) {
    constexpr size_t kMostNodes = size_t{1} << 20;
    if (nodes_.size() >= kMostNodes) return;
    if (!heads_) heads_ = Mapping(cell_count * sizeof(uint64_t));
    trace.stamp.thread -= trace.stamp.thread % kWarpSize;
    uint64_t& head = heads_.as<uint64_t>()[cell];
    if (head >= first_unshared_) {
        Node& node = nodes_[head - first_number_];
        const Trace& known = node.of_lane_zero;
        if (known.stamp.thread == trace.stamp.thread && known.stamp.time == trace.stamp.time &&
            known.site_and_type == trace.site_and_type) {
            node.lanes |= lanes;
            return;
        }
    }
    nodes_.push_back({trace, lanes, head});
    head = first_number_ + nodes_.size() - 1;
}

void TraceLists::clear_all() {
    first_unshared_ = first_number_ += nodes_.size();
    nodes_.clear();
}

void TraceLists::split_cells(uint64_t new_cell_count, uint32_t shift) {
    split_mapping<uint64_t>(heads_, new_cell_count, shift, [](uint64_t head) { return head != 0; });
    first_unshared_ = first_number_ + nodes_.size();
}

// A track is made when first needed: a buffer that is only read never pays for the others.
void RaceShadow::start_track(AccessType type) {
    Track& track = tracks_[static_cast<size_t>(type)];
    track.rest.clear_all();
    if (track.latest) return;
    used_ |= set_of(type);
    track.latest = Mapping(cell_count() * sizeof(Trace));
    if (type != AccessType::Write) track.far = Mapping(cell_count() * sizeof(Trace));
}

void RaceShadow::split_cells(uint32_t shift) {
    shift_ -= shift;
    for (Track& track : tracks_) {
        for (Mapping* traces : {&track.latest, &track.far})
            split_mapping<Trace>(*traces, cell_count(), shift,
                                 [](const Trace& trace) { return trace.stamp.time != 0; });
        track.rest.split_cells(cell_count(), shift);
    }
}

}  // namespace cugrade::sim
