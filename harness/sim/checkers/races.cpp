// Data races in shared and global memory: two threads touch one place, one of them writes, and nothing orders them.
#include "harness/sim/checkers/races.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "harness/sim/checkers/race_shadow.hpp"

namespace cugrade::sim {
namespace {

using BarrierOrder = HappensBefore::BarrierOrder;

AccessType access_type_of(const Access& access) {
    if (access.kind == AccessKind::Atomic) return AccessType::Atomic;
    if (access.kind == AccessKind::Read)
        return access.instruction.is_strong ? AccessType::StrongRead : AccessType::Read;
    return access.instruction.is_strong ? AccessType::StrongWrite : AccessType::Write;
}

bool only_reads(AccessType type) { return type == AccessType::Read || type == AccessType::StrongRead; }

const char* verb_for(AccessType type) {
    return type == AccessType::Atomic ? "atomically updated" : only_reads(type) ? "read" : "wrote";
}

class RaceChecker : public Checker {
public:
    RaceChecker(const LaunchContext& context, std::function<void(const Race&)> listener)
        : context_(context), listener_(std::move(listener)) {}

    void on_launch() override {
        if (order_.start_launch(context_.launch.warps_per_block())) shadows_.clear();
    }
    void on_block(uint64_t block, uint32_t slot) override { order_.start_block(block, slot); }
    void on_release(const Region& region) override { shadows_.erase(&region); }
    void on_barrier(const BarrierEvent& event) override { order_.barrier(event); }
    void on_warp_sync(const LaneGroup& who, bool orders_memory) override { order_.warp_sync(who, orders_memory); }
    void on_fence(const LaneGroup& who, bool block_scope) override { order_.fence(who, block_scope); }

    void on_access(const Access& access) override {
        const Instruction& instruction = access.instruction;
        if ((access.region.space != Space::Global && access.region.space != Space::Shared) || instruction.is_speculated)
            return;
        RaceShadow& shadow = shadows_.try_emplace(&access.region, access.region.bytes).first->second;
        const bool partly_used = instruction.used_bytes != low_bits(static_cast<int>(instruction.access_bytes()));
        if (instruction.access_bytes() < 4 || partly_used) shadow.refine(coarsest_shift(instruction.used_bytes));
        const AccessType type = access_type_of(access);
        for (uint32_t byte = 0; byte < instruction.access_bytes(); byte += 1U << shadow.shift()) {
            if ((instruction.used_bytes >> byte & 1) == 0) continue;
            const Pass pass{access, shadow, order_.barrier_order(access.who.slot, access.region.space), byte, type};
            if (instruction.op == Op::Fetch) check_stale_fetch(pass);
            type == AccessType::Read    ? note_reads(pass)
            : type == AccessType::Write ? note_writes(pass)
                                        : note_strong(pass);
        }
    }

    void report(Observations& observations) override {
        for (auto& [key, finding] : found_) observations.findings.push_back(std::move(finding));
        found_.clear();
    }

private:
    // One cell's worth of each lane's access.
    struct Pass {
        const Access& access;
        RaceShadow& shadow;
        BarrierOrder barriers;
        uint32_t byte;
        AccessType type;
    };

    static uint32_t coarsest_shift(uint32_t used_bytes) {
        const uint32_t edges = used_bytes ^ (used_bytes << 1);
        return (edges & 0xaaaaaaaa) != 0 ? 0 : (edges & 0x44444444) != 0 ? 1 : 2;
    }

    template <class Action>
    [[gnu::always_inline]] void for_each_cell(const Pass& pass, LaneMask lanes, Action action) const {
        const uint32_t first_thread = order_.first_thread(pass.access.who);
        const uint32_t shift = pass.shadow.shift();
        const uint64_t* offsets = pass.access.offsets.data();
        const uint32_t byte = pass.byte;
        const uint32_t detail = Trace::pack(pass.access.who.site, pass.type);
        const Time now = order_.now();
        for_each_lane(lanes, [&](int lane) {
            action(lane, (offsets[lane] + byte) >> shift, Trace{{now, first_thread + lane}, detail});
        });
    }

    static int distance(const BarrierOrder& barriers, uint32_t from, uint32_t to) {
        return !barriers.in_block(from) ? 2 : from / kWarpSize != to / kWarpSize ? 1 : 0;
    }

    // Makes `trace` the latest, keeping the one it replaces if that is still current and no nearer than the far one.
    [[gnu::always_inline]] static void remember(const BarrierOrder& barriers, Trace& latest, Trace* far, uint64_t cell,
                                                const Trace& trace) {
        const uint32_t thread = trace.stamp.thread;
        if (!barriers.covers(latest.stamp, thread)) {
            Trace& other = far[cell];
            if (barriers.covers(other.stamp, thread) ||
                distance(barriers, latest.stamp.thread, thread) >= distance(barriers, other.stamp.thread, thread)) {
                other = latest;
            }
        }
        latest = trace;
    }

    void note_reads(const Pass& pass) {
        for (const Track track : {Track::Write, Track::LatestStrong, Track::FarStrong}) check_track(pass, track);
        Trace* const latest = pass.shadow.get(Track::LatestRead, order_.now());
        Trace* const far = pass.shadow.get(Track::FarRead, order_.now());
        // Of neighbouring lanes that read one cell, two say all that the others would.
        LaneMask repeats = 0;
        const PerLane<uint64_t>& offsets = pass.access.offsets;
        for (int lane = 1; lane < kWarpSize; ++lane) {
            repeats |=
                static_cast<uint32_t>(offsets[lane]) == static_cast<uint32_t>(offsets[lane - 1]) ? kLaneBits[lane] : 0;
        }
        const LaneMask lanes = pass.access.who.lanes;
        repeats &= lanes << 1;
        const BarrierOrder barriers = pass.barriers;
        for_each_cell(pass, lanes & ~(repeats & repeats << 1), [&](int, uint64_t cell, const Trace& trace) {
            remember(barriers, latest[cell], far, cell, trace);
        });
    }

    void note_writes(const Pass& pass) {
        for (const Track track : {Track::LatestRead, Track::FarRead, Track::LatestStrong, Track::FarStrong})
            check_track(pass, track);
        Trace* const writes = pass.shadow.get(Track::Write, order_.now());
        const BarrierOrder barriers = pass.barriers;
        for_each_cell(pass, pass.access.who.lanes, [&](int lane, uint64_t cell, const Trace& trace) {
            if (!barriers.covers(writes[cell].stamp, trace.stamp.thread)) check_access(pass, writes[cell], lane);
            writes[cell] = trace;
        });
    }

    void note_strong(const Pass& pass) {
        const Access& access = pass.access;
        const bool writes = pass.type != AccessType::StrongRead;
        if (pass.byte == 0) {
            const auto base = reinterpret_cast<uint64_t>(access.region.data);
            for_each_lane(access.who.lanes, [&](int lane) {
                order_.communicate(access.who, lane, base + access.offsets[lane], access.observes, writes);
            });
        }
        check_track(pass, Track::Write);
        if (writes) {
            for (const Track track : {Track::LatestRead, Track::FarRead}) check_track(pass, track);
        }
        Trace* const latest = pass.shadow.get(Track::LatestStrong, order_.now());
        Trace* const far = pass.shadow.get(Track::FarStrong, order_.now());
        for_each_cell(pass, pass.access.who.lanes, [&](int, uint64_t cell, const Trace& trace) {
            // A thread that waits for a value has seen the atomics before it: it may reset a ticket counter.
            if (access.observes && access.instruction.may_be_awaited) latest[cell] = far[cell] = {};
            remember(pass.barriers, latest[cell], far, cell, trace);
        });
    }

    // The texture cache never hears of a write, so nothing within a launch can put a fetch after one.
    void check_stale_fetch(const Pass& pass) {
        for (const Track track : {Track::Write, Track::LatestStrong, Track::FarStrong}) {
            const Trace* const traces = pass.shadow.find(track, pass.barriers.floor);
            if (traces == nullptr) continue;
            for_each_cell(pass, pass.access.who.lanes, [&](int lane, uint64_t cell, const Trace& /*trace*/) {
                const Trace& earlier = traces[cell];
                if (earlier.stamp.time >= pass.barriers.floor && !only_reads(earlier.type()))
                    check_access(pass, earlier, lane);
            });
        }
    }

    void check_track(const Pass& pass, Track track) {
        const Trace* const traces = pass.shadow.find(track, pass.barriers.floor);
        if (traces == nullptr) return;
        const BarrierOrder barriers = pass.barriers;
        for_each_cell(pass, pass.access.who.lanes, [&](int lane, uint64_t cell, const Trace& trace) {
            if (!barriers.covers(traces[cell].stamp, trace.stamp.thread)) check_access(pass, traces[cell], lane);
        });
    }

    [[gnu::noinline]] void check_access(const Pass& pass, const Trace& earlier, int lane) {
        const Access& access = pass.access;
        const AccessType other = earlier.type();
        if (only_reads(other) && only_reads(pass.type)) return;
        const auto stores = [](AccessType type) {
            return type == AccessType::Write || type == AccessType::StrongWrite;
        };
        const bool harmless = stores(other) && stores(pass.type) && has_lane(access.unchanged, lane);
        const auto key =
            std::tuple(harmless, std::min(earlier.site(), access.who.site), std::max(earlier.site(), access.who.site));
        if (found_.contains(key)) return;
        if (access.instruction.op != Op::Fetch && order_.orders(earlier.stamp, only_reads(other), access.who, lane))
            return;
        found_[key] = describe(pass, earlier, lane, harmless);
        if (listener_) listener_(race_of(pass, earlier, lane));
    }

    static Race race_of(const Pass& pass, const Trace& earlier, int lane) {
        const uint32_t thread = earlier.stamp.thread % pass.barriers.block_size;
        LaneGroup later = pass.access.who;
        later.lanes = lane_bit(lane);
        return {pass.access, pass.access.offsets[lane] + pass.byte, later,
                LaneGroup{.block = earlier.stamp.thread / pass.barriers.block_size,
                          .warp = thread / kWarpSize,
                          .lanes = lane_bit(static_cast<int>(thread % kWarpSize)),
                          .site = earlier.site()},
                earlier.type() == AccessType::Atomic ? AccessKind::Atomic
                : only_reads(earlier.type())         ? AccessKind::Read
                                                     : AccessKind::Write};
    }

    Finding describe(const Pass& pass, const Trace& earlier, int lane, bool harmless) const {
        constexpr std::array kHintsByDistance = {"Threads of one warp do not run in lock step.",
                                                 "No barrier lies between the two.",
                                                 "Blocks run in any order, and no barrier spans two of them."};
        const Access& access = pass.access;
        const LaunchShape& launch = context_.launch;
        const uint32_t block_size = pass.barriers.block_size;
        const SourceLine& elsewhere = context_.sites[earlier.site()];
        const std::string element =
            Buffer::of(access.region)
                .element_name(static_cast<int64_t>(access.offsets[lane] + pass.byte), access.instruction.element_bytes);
        Finding finding = context_.finding(
            Kind::DataRace, access.who.site,
            fmt::format(
                "{} {} {}, and {} {} it {}. {}",
                launch.thread_name(access.who.block, access.who.warp * kWarpSize + lane), verb_for(pass.type), element,
                launch.thread_name(earlier.stamp.thread / block_size, earlier.stamp.thread % block_size),
                verb_for(earlier.type()),
                earlier.site() == access.who.site ? "on this line too" : fmt::format("at line {}", elsewhere.line),
                harmless ? "Both wrote the same value, so one of them worked for nothing."
                : access.instruction.op == Op::Fetch
                    ? "A texture may not see what was written in the same launch, whatever barrier lies between."
                    : kHintsByDistance.at(
                          distance(pass.barriers, earlier.stamp.thread, order_.first_thread(access.who)))));
        const bool in_shared = access.region.space == Space::Shared;
        finding.severity = harmless ? Severity::Warning : Severity::Error;
        finding.title = fmt::format("data race in {} memory", in_shared ? "shared" : "global");
        finding.related = elsewhere;
        // nvcc may load a named variable in threads whose source does not, but never what a pointer leads to.
        const bool is_variable = in_shared || access.region.allocation->owner == Owner::Module;
        finding.needs_confirming = is_variable && (only_reads(pass.type) || only_reads(earlier.type()));
        return finding;
    }

    const LaunchContext& context_;
    std::function<void(const Race&)> listener_;
    HappensBefore order_;
    std::unordered_map<const Region*, RaceShadow> shadows_;
    std::map<std::tuple<bool, Site, Site>, Finding> found_;
};

}  // namespace

std::unique_ptr<Checker> make_race_checker(const LaunchContext& context, std::function<void(const Race&)> listener) {
    return std::make_unique<RaceChecker>(context, std::move(listener));
}

std::unique_ptr<Checker> make_race_checker(const LaunchContext& context) { return make_race_checker(context, nullptr); }

}  // namespace cugrade::sim
