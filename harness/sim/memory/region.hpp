// A stretch of simulated memory, with a record of which of its bits hold a value.
#pragma once

#include <span>
#include <string>

#include "harness/base/mapping.hpp"
#include "harness/ptx/module.hpp"
#include "harness/runtime/device/address_space.hpp"

namespace cugrade::sim {

// An entry of Origins: where an undefined value was first picked up. 0 if nothing has picked it up yet.
using OriginId = uint32_t;

struct Shadow {
    uint64_t undefined_bits = 0;
    OriginId origin = 0;
};

class Region {
public:
    // Starts poisoned and undefined.
    Region(ptx::Space kind, uint64_t size, std::string label);
    // Memory that the host writes unseen, and so counts as defined.
    Region(std::byte* shared_with_host, uint64_t size);

    // For a new region of that sort. A word then counts as unset while it and a neighbour still hold the poison.
    void start_unset();
    bool may_be_unset(uint64_t offset) const { return poisoned_bytes_ != 0 && is_unset_word(offset); }

    void clear() const;  // Makes a new region all defined zeros.
    void make_undefined(uint64_t offset, uint64_t size);
    void make_defined(uint64_t offset, uint64_t size) const;
    void copy_from(uint64_t offset, const Region& source, uint64_t source_offset, uint64_t size);

    // Of up to eight bytes.
    Shadow shadow(uint64_t offset, uint32_t size) const;
    void set_shadow(uint64_t offset, uint32_t size, Shadow shadow);
    // The first origin among these bytes' undefined bits, or 0.
    OriginId first_origin(uint64_t offset, uint64_t size) const;

    std::byte* defined_bits() const { return defined_.as<std::byte>(); }  // Null if it is always defined.

    ptx::Space space;
    uint64_t bytes;
    std::byte* data;
    std::string name;                        // Empty for the student's own buffers.
    const Allocation* allocation = nullptr;  // For global and constant memory.
    std::span<const uint64_t> extents;       // For a shared variable, as in ptx::Variable.

private:
    bool is_unset_word(uint64_t offset) const;

    uint64_t poisoned_bytes_ = 0;  // Of memory that the host writes unseen.
    Mapping storage_;
    Mapping defined_;
    Mapping origins_;  // One for each four bytes, from the first time that one is stored.
};

}  // namespace cugrade::sim
