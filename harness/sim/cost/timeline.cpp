#include "harness/sim/cost/timeline.hpp"

#include <algorithm>

namespace cugrade::sim {
namespace {

constexpr double kBatchUs = 2.5;  // What two events with nothing between them measure.
constexpr double kHostCopyUs = 6;
constexpr double kPageableShare = 0.4;  // Of the speed of a copy from pinned memory.
constexpr double kUsableL2Share = 0.5;  // Each half of a large L2 keeps copies of the other's lines.

}  // namespace

void Timeline::begin_batch() {
    ends_us_.clear();
    stream_ends_us_ = {};
    busy_until_us_ = {};
}

void Timeline::begin_work(const StreamAssignment& place) {
    stream_ = place.stream;
    double& end_us = stream_ends_us_[stream_];
    for (const uint32_t earlier : place.waits_for) end_us = std::max(end_us, ends_us_[earlier]);
    ends_us_.push_back(end_us);
}

void Timeline::schedule(Engine engine, double us, double busy_us) {
    double& busy_until_us = busy_until_us_[static_cast<size_t>(engine)];
    const double start_us = ends_us_.back();
    busy_until_us = std::max(busy_until_us, start_us) + busy_us;
    stream_ends_us_[stream_] = ends_us_.back() = std::max(start_us + us, busy_until_us);
}

double Timeline::end_batch() {
    const double us = kBatchUs + std::ranges::max(stream_ends_us_);
    estimate_.us += us;
    estimate_.share_us[Bound::Launches] += kBatchUs;
    ends_us_.clear();
    return us;
}

std::set<uint64_t> Timeline::buffers_in_l2() const {
    std::set<uint64_t> serials;
    for (const CachedBuffer& buffer : in_l2_) {
        if (buffer.is_whole) serials.insert(buffer.serial);
    }
    return serials;
}

// A launch is taken to move each byte to or from DRAM at most once. Blocks that share data mostly run at the same time.
DramUse Timeline::pass_through_l2(const std::map<uint64_t, BufferTraffic>& buffers) {
    const double capacity = kUsableL2Share * 1024 * model_.l2_kib;
    const std::set<uint64_t> cached = buffers_in_l2();
    DramUse use;
    double missing_loads = 0;
    double touched = 0;
    for (const auto& [serial, traffic] : buffers) {
        const auto size = static_cast<double>(traffic.size);
        const double read = std::min(traffic.read_bytes, size);
        const double written = std::min(traffic.written_bytes, size);
        const bool was_cached = cached.contains(serial);
        if (!was_cached) use.bytes += read;
        unwritten_bytes_ += written;
        // A warp waits for the slowest of several loads, so a few misses are as bad as many.
        if (read > 0) use.cold_share += traffic.missing_loads * std::min(1.0, 3 * read / traffic.read_bytes);
        missing_loads += traffic.missing_loads;

        const double bytes = was_cached ? size : std::max(read, written);
        std::erase_if(in_l2_, [serial = serial](const CachedBuffer& buffer) { return buffer.serial == serial; });
        in_l2_.push_front({serial, bytes, bytes > size / 2});
        touched += std::max(read, written);
    }
    if (missing_loads > 0) use.cold_share /= missing_loads;
    if (touched > capacity) in_l2_.clear();
    double held = 0;
    std::erase_if(in_l2_, [&](const CachedBuffer& buffer) { return (held += buffer.bytes) > capacity; });
    // Stores go on to DRAM only once L2 needs the room.
    if (touched > capacity) use.bytes += std::max(0.0, unwritten_bytes_ - capacity);
    unwritten_bytes_ = std::min(unwritten_bytes_, capacity);
    estimate_.dram_bytes += use.bytes;
    return use;
}

void Timeline::add_launch(const LaunchCommand& launch, const Occupancy& occupancy, const LaunchWork& work) {
    const LaunchTime time = time_of_launch(model_, launch, occupancy, work, pass_through_l2(work.total.buffers));
    schedule(Engine::Multiprocessors, time.us, time.busy_us);
    estimate_.share_us.add(time.share_us);
    estimate_.flops += work.total.flops;

    ByBound total;
    for (const ByBound& site : work.total.by_site) total.add(site);
    by_site_.resize(std::max(by_site_.size(), work.total.by_site.size()));
    for (size_t site = 0; site < work.total.by_site.size(); ++site) {
        for (size_t bound = 0; bound < total.values.size(); ++bound) {
            if (total.values[bound] <= 0) continue;
            by_site_[site].values[bound] +=
                time.share_us.values[bound] * work.total.by_site[site].values[bound] / total.values[bound];
        }
    }

    const auto [place, is_new] = kernels_.try_emplace(launch.kernel, kernels_.size());
    KernelEstimate& kernel = is_new ? estimate_.kernels.emplace_back() : estimate_.kernels[place->second];
    ++kernel.launches;
    kernel.us += time.us;
    kernel.alone_us.add(time.alone_us);
    kernel.share_us.add(time.share_us);
    if (time.us <= kernel.longest_us) return;
    const protocol::KernelFacts& facts = launch.kernel->facts;
    kernel.launch = Launch{launch.kernel->name, launch.grid, launch.block}.text();
    kernel.longest_us = time.us;
    kernel.waves = static_cast<double>(volume(launch.grid)) / occupancy.blocks / model_.multiprocessors;
    kernel.occupancy = occupancy;
    if (kernel.waves < 1) {
        kernel.occupancy = {static_cast<uint32_t>(std::ceil(kernel.waves * occupancy.blocks)),
                            occupancy.share * kernel.waves, OccupancyLimit::Grid};
    }
    kernel.registers = facts.registers;
    kernel.spill_bytes = launch.kernel->spill_bytes;
    kernel.local_bytes = facts.local_bytes;
    kernel.shared_bytes = facts.static_shared_bytes + launch.shared_bytes;
}

void Timeline::add_device_copy(const std::map<uint64_t, BufferTraffic>& buffers) {
    double bytes = 0;
    for (const auto& [serial, traffic] : buffers) bytes += traffic.read_bytes + traffic.written_bytes;
    const double busy_us =
        std::max(pass_through_l2(buffers).bytes / model_.dram_gb_per_s, bytes / model_.l2_gb_per_s) / 1e3;
    schedule(Engine::Multiprocessors, model_.launch_us + busy_us, busy_us);
    estimate_.share_us[Bound::Copies] += model_.launch_us + busy_us;
}

void Timeline::add_fill(const Allocation& to, uint64_t bytes) {
    add_device_copy({{to.serial, {.size = to.bytes, .written_bytes = static_cast<double>(bytes)}}});
}

void Timeline::add_copy(const Allocation* to, const Allocation* from, uint64_t bytes) {
    const auto is_on_host = [](const Allocation* side) {
        return side == nullptr || (side->on_host() && side->residence != Residence::Managed);
    };
    const auto amount = static_cast<double>(bytes);
    if (!is_on_host(to) && !is_on_host(from)) {
        std::map<uint64_t, BufferTraffic> buffers = {{from->serial, {.size = from->bytes, .read_bytes = amount}}};
        buffers[to->serial].size = to->bytes;
        buffers[to->serial].written_bytes = amount;
        return add_device_copy(buffers);
    }
    const bool is_pageable = to == nullptr || from == nullptr;
    const double busy_us = amount / model_.host_gb_per_s / 1e3 / (is_pageable ? kPageableShare : 1);
    // A long copy of pageable memory arrives in pieces, each in a batch of its own.
    const double start_us = is_pageable && bytes == protocol::kMaxPayload ? -kBatchUs : kHostCopyUs;
    schedule(is_on_host(to) ? Engine::Download : Engine::Upload, start_us + busy_us, busy_us);
    estimate_.share_us[Bound::Copies] += start_us + busy_us;
}

Estimate Timeline::estimate(const Sites& sites) const {
    Estimate whole = estimate_;
    for (Site site = 0; site < by_site_.size(); ++site) {
        if (by_site_[site].sum() > 0) whole.lines.push_back({sites[site], by_site_[site]});
    }
    return whole;
}

}  // namespace cugrade::sim
