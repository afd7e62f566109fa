// A warp's registers, with which of their bits hold a value.
#pragma once

#include <memory>
#include <vector>

#include "harness/sim/decode/code.hpp"
#include "harness/sim/memory/lanes.hpp"
#include "harness/sim/memory/region.hpp"

namespace cugrade::sim {

// The frames of all calls, one above the other. Lanes in different functions share rows, but never a column.
struct RegisterFile {
    struct State {
        LaneMask undefined = kAllLanes;
        LaneMask described = 0;                  // The other undefined lanes were never written at all.
        const AccessPattern* pattern = nullptr;  // One that the values are known to fit.
    };

    void reserve(size_t count) {
        if (++count <= values.size()) return;  // One spare, so that even an empty frame has a first row.
        values.resize(count);
        states.resize(count);
        shadows.resize(count);
    }

    std::vector<Lanes> values;
    std::vector<State> states;
    std::vector<std::unique_ptr<PerLane<Shadow>>> shadows;  // Made when first needed.
};

// One frame of the file, and the module's constants. It holds until the file grows.
class Registers {
public:
    Registers(RegisterFile& file, uint32_t base, const Code& code)
        : values_(file.values.data() + base),
          states_(file.states.data() + base),
          shadows_(file.shadows.data() + base),
          tables_{values_, code.constants.data()} {}

    // These two have no branches, since the processor could not predict them.
    const Lanes& read(Register number) const { return tables_[number < 0 ? 1 : 0][number ^ (number >> 31)]; }
    LaneMask undefined(Register number) const {
        return states_[number & ~(number >> 31)].undefined & static_cast<LaneMask>(~(number >> 31));
    }

    // The caller writes the values of these lanes, which count as defined.
    Lanes& write(Register number, LaneMask lanes) const {
        states_[number].undefined &= ~lanes;
        states_[number].pattern = nullptr;
        return values_[number];
    }

    // Unrolled code uses one address with many offsets.
    const AccessPattern* pattern_of(Register number) const { return number >= 0 ? states_[number].pattern : nullptr; }
    void note_pattern(Register number, const AccessPattern* pattern) const {
        if (number >= 0) states_[number].pattern = pattern;
    }

    Shadow shadow(Register number, int lane) const {
        if (!has_lane(undefined(number), lane)) return {};
        return has_lane(states_[number].described, lane) ? (*shadows_[number])[lane] : Shadow{~uint64_t{0}, 0};
    }

    void set_shadow(Register number, int lane, Shadow shadow) const {
        RegisterFile::State& state = states_[number];
        state.undefined &= ~lane_bit(lane);
        if (shadow.undefined_bits == 0) return;
        state.undefined |= lane_bit(lane);
        state.described |= lane_bit(lane);
        if (!shadows_[number]) shadows_[number] = std::make_unique<PerLane<Shadow>>();
        (*shadows_[number])[lane] = shadow;
    }

    void forget(uint32_t count, LaneMask lanes) const {
        for (uint32_t number = 0; number < count; ++number) {
            states_[number].undefined |= lanes;
            states_[number].described &= ~lanes;
        }
    }

private:
    Lanes* values_ = nullptr;
    RegisterFile::State* states_ = nullptr;
    std::unique_ptr<PerLane<Shadow>>* shadows_ = nullptr;
    std::array<const Lanes*, 2> tables_;  // The registers and the constants.
};

}  // namespace cugrade::sim
