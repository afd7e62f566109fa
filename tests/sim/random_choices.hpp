#pragma once

#include <cstdlib>
#include <initializer_list>
#include <utility>
#include <vector>

#include "harness/plan/element.hpp"

namespace cugrade::sim::test {

inline uint64_t seed_count() {
    const char* wanted = std::getenv("CUGRADE_SEEDS");
    return wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 120;
}

// Unlike <random>'s distributions, it gives the same choices with every standard library.
class RandomChoices {
public:
    explicit RandomChoices(uint64_t seed) : seed_(seed) {}

    uint32_t below(uint64_t limit) { return static_cast<uint32_t>(random_bits(seed_, draws_++) % limit); }
    bool one_in(uint32_t odds) { return below(odds) == 0; }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    template <class T>
    void shuffle(std::vector<T>& items) {
        for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
    }

private:
    uint64_t seed_;
    uint64_t draws_ = 0;
};

}  // namespace cugrade::sim::test
