#include "harness/sim/execute/sampling.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <algorithm>
#include <bitset>
#include <map>

#include "harness/base/text.hpp"

namespace cugrade::sim {
namespace {

constexpr uint64_t kSampledPageBytes = 4096;
constexpr int64_t kStepsPerPage = 1500;
constexpr int64_t kSampleSteps = 60'000'000;
constexpr uint64_t kWrapBytes = uint64_t{1} << 32;
constexpr int kWrapsOfEndlessLoop = 3;

struct PageWriter {
    uint64_t block = 0;
    int launch = 0;
    std::bitset<kSampledPageBytes> bytes;
};

struct BlockTraffic {
    uint64_t read = 0;
    uint64_t written = 0;
};

// What the sampled blocks did to one of solve's buffers.
struct BufferUse {
    std::map<uint64_t, BlockTraffic> by_block;  // In this launch.
    uint64_t busy_blocks = 0;
    double capacity = 0;  // The bytes that the launches would cover if no block did more than the busiest sampled.
    uint64_t reach = 0;   // Just past the last byte touched.
    Site write_site = 0;
    bool is_written = false;
};

struct Walk {
    uint64_t offset = 0;
    uint64_t stride = 0;  // Of its last step forwards.
    int wraps = 0;
};

class SampleChecker : public Checker {
public:
    explicit SampleChecker(Machine& machine) : machine_(machine) {
        // With huge pages, scattered accesses would make the whole buffer resident.
        ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    }

    void on_launch() override {
        machine_.step_limit = std::min(machine_.step_limit, machine_.steps + kSampleSteps);
        walks_.clear();
        for (const auto& [allocation, region] : machine_.regions) {
            if (allocation->is_input && region->defined_bits() != nullptr) region->become_zeros();
        }
    }

    void on_launch_end(const Code& /*code*/, std::span<const InstructionTally> /*by_pc*/) override {
        is_partial_ = is_partial_ || machine_.stopped;
        for (auto& [region, use] : uses_) {
            uint64_t most = 0;
            for (const auto& [block, traffic] : use.by_block) most = std::max({most, traffic.read, traffic.written});
            use.capacity +=
                static_cast<double>(most) * static_cast<double>(volume(machine_.launch_context.launch.grid));
            use.busy_blocks += std::exchange(use.by_block, {}).size();
        }
    }

    void on_release(const Region& region) override { uses_.erase(&region); }

    void on_invalid_access(const InvalidAccess& /*access*/) override { is_partial_ = true; }

    void on_access(const Access& access) override {
        const Allocation* allocation = access.region.allocation;
        if (allocation == nullptr) return;
        // Blocks that share out the work as they go cannot be judged apart.
        has_atomics_ = has_atomics_ || access.kind == AccessKind::Atomic;
        const bool writes = access.kind == AccessKind::Write;
        const uint32_t size = access.instruction.access_bytes();
        uint64_t reach = 0;
        for_each_lane(access.who.lanes, [&](int lane) {
            reach = std::max(reach, access.offsets[lane] + size);
            std::vector<PageWriter>& writers = page_at(allocation->address + access.offsets[lane]);
            if (writes && !has_lane(access.unchanged, lane)) note_change(access, lane, writers);
        });
        if (allocation->owner != Owner::Harness) {
            keeps_notes_ = keeps_notes_ || access.kind != AccessKind::Read;
            return;
        }
        BufferUse& use = uses_[&access.region];
        BlockTraffic& traffic = use.by_block[access.who.block];
        (writes ? traffic.written : traffic.read) += uint64_t{size} * std::popcount(access.who.lanes);
        use.reach = std::max(use.reach, reach);
        if (!writes) return;
        if (!std::exchange(use.is_written, true)) use.write_site = access.who.site;
        follow_thread(access);
    }

    void report(Observations& observations) override {
        std::vector<Finding>& findings = observations.findings;
        const bool ran_out =
            std::erase_if(findings, [](const Finding& found) { return found.kind == Kind::Timeout; }) > 0;
        if (ran_out && endless_) findings.push_back(*endless_);
        if (clash_ && !has_atomics_) findings.push_back(*clash_);
        for (const auto& [region, use] : uses_) {
            if (ran_out || is_partial_ || has_atomics_ || !use.is_written) continue;
            if (std::optional<Finding> gap = find_gap(*region, use)) findings.push_back(std::move(*gap));
        }
        if (keeps_notes_) {
            findings.push_back({.kind = Kind::Unsupported,
                                .message = "The blocks that were left out would have written what other code reads."});
        }
        uses_.clear();
        pages_.clear();
        last_page_ = nullptr;
        clash_ = endless_ = std::nullopt;
        is_partial_ = has_atomics_ = keeps_notes_ = false;
    }

private:
    std::vector<PageWriter>& page_at(uint64_t address) {
        const uint64_t number = address / kSampledPageBytes;
        if (last_page_ == nullptr || last_page_->first != number) {
            const auto [page, is_new] = pages_.try_emplace(number);
            if (is_new) machine_.steps += kStepsPerPage;
            last_page_ = &*page;
        }
        return last_page_->second;
    }

    static std::string element_at(const Access& access, uint64_t offset) {
        return Buffer::of(access.region).element_name(static_cast<int64_t>(offset), access.instruction.access_bytes());
    }

    void note_change(const Access& access, int lane, std::vector<PageWriter>& writers) {
        const LaunchContext& launch_context = machine_.launch_context;
        const uint64_t byte = (access.region.allocation->address + access.offsets[lane]) % kSampledPageBytes;
        PageWriter* own = nullptr;
        for (PageWriter& writer : writers) {
            if (writer.launch != launch_context.launch.index) continue;
            if (writer.block == access.who.block) {
                own = &writer;
            } else if (writer.bytes[byte] && !clash_) {
                const std::string thread =
                    launch_context.launch.thread_name(access.who.block, access.who.warp * kWarpSize + lane);
                clash_ =
                    launch_context.finding(Kind::DataRace, access.who.site,
                                           fmt::format("{} changed {}, which another block had changed already.",
                                                       capitalised(thread), element_at(access, access.offsets[lane])));
            }
        }
        if (own == nullptr) own = &writers.emplace_back(PageWriter{access.who.block, launch_context.launch.index});
        own->bytes[byte] = true;
    }

    // Watches each warp's first lane for an index that loses its 33rd bit, again and again. A right loop may fall back
    // as far, but not to just where its next step would have wrapped to.
    void follow_thread(const Access& access) {
        if (!has_lane(access.who.lanes, 0)) return;
        const uint64_t offset = access.offsets[0];
        Walk& walk =
            walks_.try_emplace({access.who.block, access.who.warp, &access.instruction}, Walk{offset}).first->second;
        const uint64_t before = std::exchange(walk.offset, offset);
        if (offset > before) walk.stride = offset - before;
        const bool wrapped = offset < before && walk.stride != 0 && (before + walk.stride - offset) % kWrapBytes == 0;
        if (!wrapped || ++walk.wraps < kWrapsOfEndlessLoop || endless_) return;
        endless_ = machine_.launch_context.finding(
            Kind::UnwrittenOutput, access.who.site,
            fmt::format("{} gets as far as {}, falls back to {}, and goes round again without end.",
                        capitalised(machine_.launch_context.launch.thread_name(access.who)), element_at(access, before),
                        element_at(access, walk.offset)));
        endless_->title = "an index that wraps around";
    }

    std::optional<Finding> find_gap(const Region& region, const BufferUse& use) const {
        constexpr uint64_t kTailBytes = 128;     // So few may have been left to a block outside the sample.
        constexpr uint64_t kTellingBlocks = 16;  // With fewer, the sample may have missed those that do the work.
        constexpr double kLeastReach = 0.6;      // The sample is dense enough to get this far in any right launch.
        const uint32_t element_bytes = region.allocation->element_bytes;
        const auto elements = [&](uint64_t bytes) { return with_commas(static_cast<int64_t>(bytes / element_bytes)); };
        // Copies and fills may have done a part of the work.
        const double bytes = static_cast<double>(region.bytes) - static_cast<double>(machine_.copied_bytes);
        std::string message;
        if (use.capacity + kTailBytes < bytes) {
            message = fmt::format("All the blocks together cover at most {} of the {} elements of {}.",
                                  elements(static_cast<uint64_t>(use.capacity)), elements(region.bytes), region.name);
        } else if (use.busy_blocks >= kTellingBlocks && static_cast<double>(use.reach) < kLeastReach * bytes) {
            message = fmt::format(
                "{} has {} elements, but blocks from all over the grid got no further than {}.", region.name,
                elements(region.bytes),
                Buffer::of(region).element_name(static_cast<int64_t>(use.reach - element_bytes), element_bytes));
        } else {
            return std::nullopt;
        }
        return machine_.launch_context.finding(Kind::UnwrittenOutput, use.write_site, message);
    }

    Machine& machine_;
    std::unordered_map<uint64_t, std::vector<PageWriter>> pages_;
    std::pair<const uint64_t, std::vector<PageWriter>>* last_page_ = nullptr;
    std::map<const Region*, BufferUse> uses_;
    std::map<std::tuple<uint64_t, uint32_t, const Instruction*>, Walk> walks_;
    std::optional<Finding> clash_;
    std::optional<Finding> endless_;
    bool is_partial_ = false;
    bool has_atomics_ = false;
    bool keeps_notes_ = false;  // A kernel wrote to global memory of the program's own.
};

}  // namespace

std::vector<uint64_t> sample_blocks(uint64_t block_count, uint64_t block_size) {
    constexpr uint64_t kEvenSteps = 97;
    std::vector<uint64_t> blocks;
    const auto add = [&](uint64_t block) {
        if (block < block_count && std::find(blocks.begin(), blocks.end(), block) == blocks.end())
            blocks.push_back(block);
    };
    for (const uint64_t block : {uint64_t{0}, block_count - 1, block_count - 2, uint64_t{1}}) add(block);
    for (int power = 40; power >= 20; --power) {
        for (const uint64_t quarters : {4, 5, 6, 7}) {
            const uint64_t block = (quarters << (power - 2)) / block_size;
            add(block);
            if (quarters == 4) add(block - 1);
        }
    }
    for (uint64_t step = 1; step < kEvenSteps; ++step)
        add(block_count <= kEvenSteps ? step : block_count / kEvenSteps * step);
    return blocks;
}

std::unique_ptr<Checker> make_sample_checker(Machine& machine) { return std::make_unique<SampleChecker>(machine); }

}  // namespace cugrade::sim
