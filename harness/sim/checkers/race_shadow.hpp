// For each word of a region, the earlier accesses that a new one could race with.
#pragma once

#include "harness/sim/checkers/happens_before.hpp"

namespace cugrade::sim {

enum class AccessType : uint8_t { Read, Write, StrongRead, StrongWrite, Atomic };

struct Trace {
    Stamp stamp;
    uint32_t site_and_type = 0;

    static uint32_t pack(Site site, AccessType type) { return site << 3 | static_cast<uint32_t>(type); }
    Site site() const { return site_and_type >> 3; }
    AccessType type() const { return static_cast<AccessType>(site_and_type & 7); }
};

// Reads do not conflict with each other, nor do atomics, so many may be current. Two are kept: the latest, and one
// from as far away as possible. No later access can be ordered after those two by a barrier, but not after the rest.
enum class Track : uint8_t { Write, LatestRead, FarRead, LatestStrong, FarStrong };

class RaceShadow {
public:
    explicit RaceShadow(uint64_t region_bytes) : region_bytes_(region_bytes) {}

    uint32_t shift() const { return shift_; }  // A cell covers 1 << shift bytes.
    // Null if nothing has been noted on that track since then, which spares a look at each cell.
    const Trace* find(Track track, Time since) const {
        return noted_[static_cast<size_t>(track)] < since ? nullptr : tracks_[static_cast<size_t>(track)].as<Trace>();
    }

    // Made when first needed: a buffer that is only read never pays for the other tracks.
    Trace* get(Track track, Time now) {
        noted_[static_cast<size_t>(track)] = now;
        Mapping& cells = tracks_[static_cast<size_t>(track)];
        if (!cells) cells = Mapping(cell_count(shift_) * sizeof(Trace));
        return cells.as<Trace>();
    }

    // Makes cells no larger than 1 << shift bytes.
    void refine(uint32_t shift) {
        if (shift >= shift_) return;
        for (Mapping& cells : tracks_) {
            if (!cells) continue;
            Mapping finer(cell_count(shift) * sizeof(Trace));
            for (uint64_t cell = 0; cell < cell_count(shift); ++cell) {
                const Trace& coarse = cells.as<Trace>()[cell >> (shift_ - shift)];
                if (coarse.stamp.time != 0) finer.as<Trace>()[cell] = coarse;
            }
            cells = std::move(finer);
        }
        shift_ = shift;
    }

private:
    uint64_t cell_count(uint32_t shift) const { return round_up(region_bytes_, 4) >> shift; }

    uint64_t region_bytes_;
    uint32_t shift_ = 2;
    std::array<Mapping, 5> tracks_;
    std::array<Time, 5> noted_{};
};

}  // namespace cugrade::sim
