// Where one block's part of an output ends and the next one's starts, and how to fit that into a few characters.
#pragma once

#include "grader/student/pictures/buffer_map.hpp"

namespace cugrade {

using Borders = std::vector<uint64_t>;  // Along one axis: the places that start a new part, but for 0.

// By axis. Nothing if the blocks' parts are not boxes in a lattice.
std::optional<std::array<Borders, 3>> block_borders(const BufferMap& map);

// The places along an axis that one mark stands for.
struct Bin {
    uint64_t begin = 0;
    uint64_t end = 0;
    bool after_border = false;
};

// None is longer than `scale`, or crosses a border.
std::vector<Bin> bins_of(uint64_t extent, const Borders& borders, uint64_t scale);

struct FittedAxis {
    std::vector<Bin> bins;
    uint64_t scale = 1;
    size_t length = 0;
    bool lost_borders = false;
};

// The finest bins that fit, with each border taking as much room as a bin.
FittedAxis fit_axis(uint64_t extent, Borders borders, size_t room);

}  // namespace cugrade
