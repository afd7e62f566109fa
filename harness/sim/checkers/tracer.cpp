#include "harness/sim/checkers/tracer.hpp"

#include "harness/base/hash.hpp"
#include "harness/sim/checkers/request_cost.hpp"

namespace cugrade::sim {
namespace {

TracedVerb traced_verb(AccessKind kind) {
    return kind == AccessKind::Read    ? TracedVerb::Read
           : kind == AccessKind::Write ? TracedVerb::Write
                                       : TracedVerb::Atomic;
}

TracedSpace traced_space(Space space) {
    if (space == Space::Global) return TracedSpace::Global;
    if (space == Space::Shared) return TracedSpace::Shared;
    return space == Space::Constant ? TracedSpace::Constant : TracedSpace::Nowhere;
}

bool is_private(Space space) { return space == Space::Local || space == Space::Parameter; }

void note_cost(const Access& access, TracedRequest& request) {
    const AddressSpread spread = spread_of(access);
    if (request.is_fetch || access.kind == AccessKind::Atomic || access.region.space == Space::Constant) {
        request.cost = request.ideal_cost = spread.places;
    } else if (access.region.space == Space::Shared) {
        const Passes passes = passes_of(access);
        request.cost = passes.taken;
        request.ideal_cost = passes.ideal;
        request.lanes_per_pass = lanes_per_pass(access);
    } else {
        request.cost = spread.sectors;
        request.ideal_cost = ideal_sectors(access, spread);
    }
}

}  // namespace

void Tracer::on_launch() {
    const LaunchShape& launch = context_.launch;
    if (++call_.launches <= kMostTracedLaunches)
        call_.trace.launches.push_back({launch.index, launch.grid, launch.block, volume(launch.grid)});
    call_.last_instruction = nullptr;
}

void Tracer::on_block(uint64_t /*block*/, uint32_t slot) {
    if (slot >= running_.size()) running_.resize(slot + 1);
    running_[slot] = {};
}

void Tracer::on_barrier(const BarrierEvent& event) { running_[event.slot].barriers += event.whole_block ? 1 : 0; }

void Tracer::on_access(const Access& access) {
    // A speculated load shows where its value is wanted, as the source has it.
    if (is_private(access.region.space) || access.instruction.is_speculated) return;
    const std::optional<uint32_t> buffer = buffer_number(Buffer::of(access.region), access.instruction);
    if (buffer && access.region.space == Space::Global) {
        TracedBuffer& traced = call_.trace.buffers[*buffer];
        if (!traced.is_argument) call_.own_regions.emplace(&access.region, *buffer);
        if (access.kind != AccessKind::Read) note_writer(access, traced);
    }
    TracedRequest* request = request_for(access.who, access.instruction, access.kind, buffer, false);
    if (request == nullptr) return;
    for_each_lane(access.who.lanes,
                  [&](int lane) { request->offsets[lane] = static_cast<int64_t>(access.offsets()[lane]); });
    note_cost(access, *request);
}

void Tracer::on_invalid_access(const InvalidAccess& access) {
    if (is_private(access.buffer.space)) return;
    const std::optional<uint32_t> buffer = buffer_number(access.buffer, access.instruction);
    if (buffer && access.fault == Fault::Outside && access.kind != AccessKind::Read) {
        const TracedBuffer& traced = call_.trace.buffers[*buffer];
        const int64_t size = traced.element_bytes;
        std::set<int64_t>& outside = call_.written_outside[*buffer];
        for (int64_t byte = 0; byte < access.instruction.access_bytes(); byte += size) {
            const int64_t offset = access.offset + byte;
            if (static_cast<uint64_t>(offset) >= traced.bytes && outside.size() < kMostTracedOverruns)
                outside.insert((offset < 0 ? offset - size + 1 : offset) / size);
        }
    }
    TracedRequest* request = request_for(access.who, access.instruction, access.kind, buffer, true);
    if (request == nullptr) return;
    request->invalid_lanes |= access.who.lanes;
    request->offsets[first_lane(access.who.lanes)] = access.buffer.space == Space::Generic ? 0 : access.offset;
}

void Tracer::on_release(const Region& region) {
    if (const auto own = call_.own_regions.extract(&region)) note_contents(region, own.mapped());
}

void Tracer::on_race(const Race& race) {
    const std::optional<uint32_t> buffer = buffer_number(Buffer::of(race.access.region), race.access.instruction);
    if (!buffer || call_.launches > kMostTracedLaunches) return;
    const auto side = [](const LaneGroup& who, AccessKind kind) {
        return RaceSide{who.block, who.first_thread(), who.site, traced_verb(kind)};
    };
    const bool is_harmless = race.access.kind == AccessKind::Write && race.earlier_kind == AccessKind::Write &&
                             (race.access.unchanged & race.later.lanes) != 0;
    call_.trace.races.push_back({call_.launches - 1, *buffer, static_cast<int64_t>(race.offset),
                                 side(race.later, race.access.kind), side(race.earlier, race.earlier_kind),
                                 is_harmless});
}

void Tracer::report(Observations& observations) {
    RunTrace& trace = call_.trace;
    for (const auto& [region, buffer] : call_.own_regions) note_contents(*region, buffer);
    for (const auto& [buffer, outside] : call_.written_outside)
        trace.buffers[buffer].written_outside.assign(outside.begin(), outside.end());
    Site last = 0;
    for (const TracedRequest& request : trace.requests) last = std::max(last, request.line);
    for (const TracedRace& race : trace.races) last = std::max({last, race.later.line, race.earlier.line});
    for (Site site = 0; site <= last; ++site) trace.lines.push_back(context_.sites[site]);
    observations.trace = encode(std::move(trace));
    call_ = {};
}

std::optional<uint32_t> Tracer::buffer_number(const Buffer& buffer, const Instruction& instruction) {
    const Allocation* allocation = buffer.allocation;
    // A late use of a freed buffer comes with no size.
    const uint64_t bytes = allocation != nullptr ? allocation->bytes : buffer.bytes;
    auto key = std::tuple(allocation != nullptr ? allocation->serial : ~uint64_t{0}, std::string(buffer.name), bytes);
    if (const auto known = call_.buffers.find(key); known != call_.buffers.end()) return known->second;
    std::vector<TracedBuffer>& buffers = call_.trace.buffers;
    if (buffers.size() == kMostTracedBuffers) return std::nullopt;
    buffers.push_back({.name = std::string(buffer.name),
                       .space = traced_space(buffer.space),
                       .is_argument = allocation != nullptr && allocation->owner == Owner::Harness,
                       .bytes = bytes,
                       .element_bytes = std::max(buffer.element_bytes(instruction.element_bytes), 1U)});
    if (buffer.has_shape()) buffers.back().shape.assign(buffer.shape().begin(), buffer.shape().end());
    return call_.buffers[std::move(key)] = buffers.size() - 1;
}

TracedRequest* Tracer::request_for(const LaneGroup& who, const Instruction& instruction, AccessKind kind,
                                   std::optional<uint32_t> buffer, bool is_invalid) {
    RunTrace& trace = call_.trace;
    // Lanes with an invalid access are reported one by one, before or after the rest of their warp.
    if (call_.last_instruction == &instruction) {
        TracedRequest& last = trace.requests.back();
        if (last.block == who.block && last.warp == who.warp && last.buffer == buffer &&
            (last.lanes & who.lanes) == 0 && (is_invalid || last.lanes == last.invalid_lanes)) {
            last.lanes |= who.lanes;
            return &last;
        }
    }
    const bool is_traced_launch = call_.launches <= kMostTracedLaunches;
    if (!buffer || !is_traced_launch ||
        trace.requests.size() >= kMostTracedRequests + (is_invalid ? kMostTracedInvalidAccesses : 0)) {
        ++trace.requests_left_out;
        if (is_traced_launch)
            trace.launches.back().whole_blocks = std::min(trace.launches.back().whole_blocks, who.block);
        call_.last_instruction = nullptr;
        return nullptr;
    }
    call_.last_instruction = &instruction;
    return &trace.requests.emplace_back(TracedRequest{.launch = call_.launches - 1,
                                                      .block = who.block,
                                                      .warp = who.warp,
                                                      .line = who.site,
                                                      .buffer = *buffer,
                                                      .verb = traced_verb(kind),
                                                      .bytes = instruction.access_bytes(),
                                                      .barriers = running_[who.slot].barriers,
                                                      .lanes = who.lanes,
                                                      .is_fetch = instruction.op == Op::Fetch});
}

void Tracer::note_writer(const Access& access, TracedBuffer& buffer) {
    std::vector<TracedWriter>& writers = call_.trace.writers;
    const uint64_t size = buffer.element_bytes;
    const uint64_t elements = round_up(buffer.bytes, size) / size;
    if (buffer.last_writers.empty() && call_.elements + elements <= kMostTracedElements) {
        call_.elements += elements;
        buffer.last_writers.resize(elements);
    }
    if (buffer.last_writers.empty() || writers.size() >= kMostTracedElements) {
        buffer.has_all_writers = false;
        return;
    }
    WriterId& writer = running_[access.who.slot].writer;
    const uint32_t launch = call_.launches - 1;
    if (writer == kNoWriter) {
        writer = writers.size();
        writers.push_back({launch, access.who.block});
    }
    for_each_lane(access.who.lanes, [&](int lane) {
        const uint64_t end = std::min(access.offsets()[lane] + access.instruction.access_bytes(), buffer.bytes);
        for (uint64_t element = access.offsets()[lane] / size; element * size < end; ++element) {
            WriterId& last = buffer.last_writers[element];
            const bool is_shared = last == kSeveralWriters || (last != kNoWriter && writers[last].launch == launch);
            last = is_shared && last != writer ? kSeveralWriters : writer;
        }
    });
}

void Tracer::note_contents(const Region& region, uint32_t buffer) {
    if (region.bytes > kMostTracedElements * sizeof(double)) return;
    call_.trace.buffers[buffer].digest = sha256({reinterpret_cast<const char*>(region.data), region.bytes});
}

}  // namespace cugrade::sim
