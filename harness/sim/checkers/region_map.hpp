// What a checker keeps for each region. A kernel goes round a few regions, so those are found without hashing.
#pragma once

#include <array>
#include <unordered_map>

#include "harness/sim/memory/region.hpp"

namespace cugrade::sim {

template <class Value>
class RegionMap {
public:
    // The arguments make the value, the first time.
    template <class... Arguments>
    [[gnu::always_inline]] Value& at(const Region& region, Arguments... arguments) {
        Recent& recent = recent_[region.number % recent_.size()];
        if (recent.region != &region) [[unlikely]]
            recent = {&region, &values_.try_emplace(&region, arguments...).first->second};
        return *recent.value;
    }

    void erase(const Region& region) {
        recent_[region.number % recent_.size()] = {};
        values_.erase(&region);
    }

    void clear() {
        recent_ = {};
        values_.clear();
    }

    auto begin() { return values_.begin(); }
    auto end() { return values_.end(); }

private:
    struct Recent {
        const Region* region = nullptr;
        Value* value = nullptr;
    };

    std::array<Recent, 64> recent_{};
    std::unordered_map<const Region*, Value> values_;
};

}  // namespace cugrade::sim
