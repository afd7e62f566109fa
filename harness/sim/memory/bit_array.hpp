// A row of bits that is read and written a range at a time. Large ones cost nothing until they are touched.
#pragma once

#include <algorithm>
#include <bit>

#include "harness/base/mapping.hpp"

namespace cugrade::sim {

class BitArray {
public:
    BitArray() = default;
    explicit BitArray(uint64_t bits) : words_((bits / kWordBits + 1) * sizeof(uint64_t)) {}

    explicit operator bool() const { return static_cast<bool>(words_); }
    const Mapping& words() const { return words_; }
    bool operator[](uint64_t bit) const { return (words_.as<uint64_t>()[bit / kWordBits] >> bit % kWordBits & 1) != 0; }

    // The first bit of that value from `first` on, or `end`.
    [[gnu::always_inline]] uint64_t find(bool value, uint64_t first, uint64_t end) const {
        uint64_t found = end;
        for_each_word(first, end, [&](uint64_t index, uint64_t mask) {
            const uint64_t word = words_.as<uint64_t>()[index];
            const uint64_t matches = (value ? word : ~word) & mask;
            if (matches != 0) found = index * kWordBits + std::countr_zero(matches);
            return matches == 0;
        });
        return found;
    }

    [[gnu::always_inline]] bool all(uint64_t first, uint64_t end) const { return find(false, first, end) == end; }
    [[gnu::always_inline]] bool any(uint64_t first, uint64_t end) const { return find(true, first, end) != end; }

    // Returns how many bits changed.
    [[gnu::always_inline]] uint64_t assign(bool value, uint64_t first, uint64_t end) {
        uint64_t changed = 0;
        for_each_word(first, end, [&](uint64_t index, uint64_t mask) {
            uint64_t& word = words_.as<uint64_t>()[index];
            if (const uint64_t flips = (value ? ~word : word) & mask) {
                word ^= flips;
                changed += flips == ~uint64_t{0} ? kWordBits : std::popcount(flips);
            }
            return true;
        });
        return changed;
    }

private:
    static constexpr uint64_t kWordBits = 64;

    // For as long as the action returns true.
    template <class Action>
    [[gnu::always_inline]] static void for_each_word(uint64_t first, uint64_t end, Action action) {
        if (first >= end) return;
        const uint64_t last = (end - 1) / kWordBits;
        uint64_t index = first / kWordBits;
        uint64_t mask = ~uint64_t{0} << first % kWordBits;
        for (; index < last; ++index, mask = ~uint64_t{0}) {
            if (!action(index, mask)) return;
        }
        action(last, mask & ~uint64_t{0} >> (kWordBits - 1 - (end - 1) % kWordBits));
    }

    Mapping words_;
};

}  // namespace cugrade::sim
