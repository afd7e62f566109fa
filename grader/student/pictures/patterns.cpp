#include "grader/student/pictures/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cugrade {
namespace {

template <class Holds>
bool all_wrong_elements(const BufferMap& map, Holds holds) {
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        for (uint64_t channel = 0; map.marks[cell] == CellMark::Wrong && channel < map.layout.channels; ++channel) {
            const uint64_t element = map.layout.element_of(cell) + channel;
            if (map.actual(element) != map.expected(element) &&
                !holds(cell, map.actual(element), map.expected(element)))
                return false;
        }
    }
    return true;
}

std::optional<std::string> rounded_reals(const BufferMap& map) {
    constexpr double kLargestShare = 1e-4;
    constexpr double kExactFloats = 1 << 24;
    // A sum that nearly cancels is small, but its error is as large as its neighbours'.
    std::vector<double> sizes;
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        const double size = std::abs(map.expected(map.layout.element_of(cell)));
        sizes.push_back(std::isfinite(size) ? size : 0);
    }
    const auto median = sizes.begin() + std::ssize(sizes) / 2;
    std::nth_element(sizes.begin(), median, sizes.end());
    double furthest = 0;
    const bool is_rounding = all_wrong_elements(map, [&](uint64_t, double actual, double expected) {
        // Whole numbers add exactly, so a sum that is off by one has lost a term.
        if (actual == std::round(actual) && expected == std::round(expected) && std::abs(expected) < kExactFloats)
            return false;
        furthest = std::max(furthest, std::abs(actual - expected));
        return std::abs(actual - expected) <= kLargestShare * std::max(std::abs(expected), *median) &&
               std::isfinite(expected);
    });
    if (!is_rounding) return std::nullopt;
    return fmt::format("Rounding only: every value is nearly right, and none is off by more than {:.2g}.", furthest);
}

// Among counts, or where blocks share a cell, a difference of one is a lost update. All of them off is an added one.
std::optional<std::string> rounded_pixels(const BufferMap& map) {
    constexpr uint64_t kFewestRounded = 8;
    const uint64_t wrong = map.count(CellMark::Wrong);
    if (size_of(map.argument->type) > 2 || wrong < kFewestRounded || wrong < map.marks.size() / 8 ||
        map.count(CellMark::Right) <= map.marks.size() / 16)
        return std::nullopt;
    for (const double error : {1, -1}) {
        if (all_wrong_elements(map, [&](uint64_t cell, double actual, double expected) {
                return actual - expected == error && map.writer_of(cell) != nullptr;
            }))
            return fmt::format("Rounding only: each wrong value is exactly 1 too {}.", error > 0 ? "high" : "low");
    }
    return std::nullopt;
}

std::optional<std::string> only_rounding(const BufferMap& map) {
    if (map.count(CellMark::Unwritten) > 0 || !map.written_outside.empty()) return std::nullopt;
    return is_real(map.argument->type) ? rounded_reals(map) : rounded_pixels(map);
}

}  // namespace

std::optional<std::string> recognise(const BufferMap& map) {
    if (!map.argument->is_written() || map.count(CellMark::Right) == map.marks.size()) return std::nullopt;
    for (const auto pattern : {transposed, transposed_in_tiles, shifted_by_one, only_first_block, only_partial_blocks,
                               only_the_border, only_rounding}) {
        if (std::optional<std::string> sentence = pattern(map)) return sentence;
    }
    return std::nullopt;
}

}  // namespace cugrade
