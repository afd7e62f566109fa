// The tex instruction: finds each lane's texels, shows them to the checkers as reads, and blends them.
#include <cstring>

#include "harness/sim/execute/memory_access.hpp"
#include "harness/sim/execute/texture_unit.hpp"

namespace cugrade::sim {
namespace {

// Lanes of one instruction that use the same texture, in a way that suits it.
class WarpFetch {
public:
    WarpFetch(const Context& context, const Instruction& instruction, const Texture& texture)
        : context_(context),
          instruction_(instruction),
          texture_(texture),
          window_(texture_window(context, texture)),
          read_(instruction) {
        read_.element_bytes = texture.format.channel_bytes;
        read_.element_count = texture.format.channels;
        read_.used_bytes = 0;
        for (int channel = 0; channel < texture.format.channels; ++channel) {
            if (instruction.uses_channel(channel))
                read_.used_bytes |= low_bits(read_.element_bytes) << (channel * read_.element_bytes);
        }
    }

    void run(LaneMask lanes) {
        std::array<LaneMask, Taps::kMost> readers{};
        for_each_lane(lanes, [&](int lane) {
            const Taps taps = find_taps(lane);
            for (size_t tap = 0; tap < taps.count; ++tap) {
                if (taps.all[tap].offset == Tap::kBorder) continue;
                offsets_[tap][lane] = texture_.address + taps.all[tap].offset - window_.base;
                readers[tap] |= lane_bit(lane);
            }
            for (int channel = 0; channel < instruction_.result_count; ++channel) give(channel, lane, taps);
        });
        for (size_t tap = 0; tap < Taps::kMost; ++tap) {
            if (readers[tap] == 0) continue;
            context_.machine.steps += std::popcount(readers[tap]) / 2;
            const Access access{context_.lane_group(read_, readers[tap]),
                                read_,
                                AccessKind::Read,
                                *window_.region,
                                &offsets_[tap],
                                readers[tap]};
            for (Checker* checker : context_.machine.access_checkers) checker->on_access(access);
            // The host may change its own memory unseen.
        }
    }

private:
    template <class Coordinate>
    Taps taps_for(int lane) const {
        std::array<Coordinate, 3> position{};
        for (int axis = 0; axis < instruction_.source_count; ++axis)
            position[axis] = std::bit_cast<Coordinate>(context_.registers.read(instruction_.sources[axis]).low[lane]);
        return taps_at(texture_, position);
    }

    // None, if the lane reads nothing. Any position is safe to fetch from, so an unset one only spoils the result.
    Taps find_taps(int lane) {
        failed_ = {};
        for (int axis = 0; axis < instruction_.source_count; ++axis) {
            const Shadow shadow = used_shadow(context_, instruction_, instruction_.sources[axis], lane);
            if (static_cast<uint32_t>(shadow.undefined_bits) == 0) continue;
            failed_ = {low_bits(32), shadow.origin};
            return {};
        }
        const Taps taps = instruction_.has_whole_coordinates ? taps_for<int32_t>(lane) : taps_for<float>(lane);
        for (size_t tap = 0; tap < taps.count; ++tap) {
            if (taps.all[tap].offset != Tap::kBorder && !reaches(texture_.address + taps.all[tap].offset, lane))
                return {};
        }
        return taps;
    }

    bool reaches(uint64_t address, int lane) const {
        const uint64_t offset = address - window_.base;
        if (window_.region != nullptr && offset < window_.bytes && read_.access_bytes() <= window_.bytes - offset)
            return true;
        report_invalid_access(context_, read_, AccessKind::Read, window_, lane, address, window_.fault);
        return false;
    }

    void give(int channel, int lane, const Taps& taps) const {
        std::array<uint32_t, Taps::kMost> stored{};
        Shadow shadow = failed_;
        const size_t count = channel < texture_.format.channels && instruction_.uses_channel(channel) ? taps.count : 0;
        for (size_t tap = 0; tap < count; ++tap) {
            if (taps.all[tap].offset == Tap::kBorder) {
                stored[tap] = border_bits(texture_, channel);
                continue;
            }
            const uint64_t offset = offsets_[tap][lane] + static_cast<uint64_t>(channel) * read_.element_bytes;
            std::memcpy(&stored[tap], window_.region->data + offset, read_.element_bytes);
            if (shadow.undefined_bits == 0)
                shadow = Transfer{context_, read_, *window_.region, offsets_[tap], 0}.loaded_shadow(lane, offset);
        }
        const bool blends = texture_.is_filtered && !instruction_.has_whole_coordinates;
        if (shadow.undefined_bits != 0 && (blends || read_.element_bytes < 4)) shadow.undefined_bits = low_bits(32);
        const Register result = instruction_.results[channel];
        set_value(context_.registers.write(result, lane_bit(lane)), lane,
                  count == 0 ? 0
                  : blends   ? filtered_value(texture_, taps, stored)
                             : point_value(texture_, stored[0]));
        context_.registers.set_shadow(result, lane, shadow);
    }

    const Context& context_;
    const Instruction& instruction_;
    const Texture& texture_;
    const Window window_;
    Instruction read_;  // As a load of one texel.
    std::array<PerLane<uint64_t>, Taps::kMost> offsets_{};
    Shadow failed_;
};

}  // namespace

void fetch_texels(const Context& context, const Instruction& instruction, LaneMask lanes) {
    if (const LaneMask unsure = context.registers.undefined(instruction.address) & lanes) {
        report_undefined(context, instruction, instruction.address, unsure, Consumer::Address);
        give_zeros(context, instruction, unsure);
        lanes &= ~unsure;
    }
    Machine& machine = context.machine;
    const Lanes handles = context.registers.read(instruction.address);
    while (lanes != 0) {
        const uint64_t handle = value_in(handles, first_lane(lanes));
        const LaneMask alike = lanes_like_first(handles, lanes);
        lanes &= ~alike;
        const auto found = machine.textures.find(handle);
        const Fetch fetch{context.lane_group(instruction, alike), instruction, handle,
                          found != machine.textures.end() ? &found->second : nullptr,
                          handle >= Machine::kFirstTexture && handle < machine.next_texture};
        machine.steps += std::popcount(alike);
        machine.notify(&Checker::on_fetch, fetch);
        // A GPU gives zeros too, and goes on.
        if (fetch.texture == nullptr || !fetch.suits_layout()) {
            give_zeros(context, instruction, alike);
        } else {
            WarpFetch(context, instruction, *fetch.texture).run(alike);
        }
    }
}

}  // namespace cugrade::sim
