#include "harness/sim/memory/region.hpp"

#include <cstring>

#include "harness/plan/element.hpp"
#include "harness/runtime/device/host_memory.hpp"

namespace cugrade::sim {
namespace {

constexpr uint64_t kPadding = 16;                 // A widened load may reach this far past the bytes that it uses.
constexpr uint64_t kPoisonedBytes = 16ULL << 20;  // Beyond this, untouched pages are worth more than poison.
constexpr uint64_t kOriginBytes = 4;

}  // namespace

Region::Region(ptx::Space kind, uint64_t size, std::string label)
    : space(kind), bytes(size), name(std::move(label)), storage_(size + kPadding), defined_(size + kPadding) {
    data = storage_.as<std::byte>();
    fill_with_poison({data, std::min(size, kPoisonedBytes)});
}

Region::Region(std::byte* shared_with_host, uint64_t size)
    : space(ptx::Space::Global), bytes(size), data(shared_with_host) {}

void Region::start_unset() {
    // The allocation's last page goes on to a multiple of the alignment, so even a single word has a neighbour.
    poisoned_bytes_ = std::min(round_up(bytes, AddressSpace::kAlignment), kPoisonedBytes);
    fill_with_poison({data, poisoned_bytes_});
}

// One word of random data in four billion is the poison, which is too often for a verdict.
bool Region::is_unset_word(uint64_t offset) const {
    const auto is_poison = [&](uint64_t word) {
        return word < poisoned_bytes_ / sizeof kPoison &&
               std::memcmp(data + word * sizeof kPoison, &kPoison, sizeof kPoison) == 0;
    };
    const uint64_t word = offset / sizeof kPoison;
    return is_poison(word) && (is_poison(word - 1) || is_poison(word + 1));
}

void Region::clear() const {
    std::memset(data, 0, std::min(bytes, kPoisonedBytes));
    make_defined(0, bytes);
}

void Region::make_undefined(uint64_t offset, uint64_t size) {
    fill_with_poison({data + offset, size});
    std::memset(defined_bits() + offset, 0, size);
    if (origins_)
        std::memset(origins_.as<std::byte>() + offset / kOriginBytes * kOriginBytes, 0, round_up(size, kOriginBytes));
}

void Region::make_defined(uint64_t offset, uint64_t size) const {
    if (defined_) std::memset(defined_bits() + offset, 0xff, size);
}

void Region::copy_from(uint64_t offset, const Region& source, uint64_t source_offset, uint64_t size) {
    std::memmove(data + offset, source.data + source_offset, size);
    if (!defined_ || !source.defined_) {
        make_defined(offset, size);
        for (uint64_t done = 0; defined_ && done < size && source_offset + done < source.poisoned_bytes_;) {
            const uint64_t count = std::min(size - done, sizeof kPoison - (source_offset + done) % sizeof kPoison);
            for (uint64_t byte = 0; byte < count && source.is_unset_word(source_offset + done); ++byte)
                set_shadow(offset + done + byte, 1, {0xff, 0});
            done += count;
        }
        return;
    }
    if (origins_ || source.origins_) {
        for (uint64_t done = 0; done < size; ++done)
            set_shadow(offset + done, 1, source.shadow(source_offset + done, 1));
    } else {
        std::memmove(defined_bits() + offset, source.defined_bits() + source_offset, size);
    }
}

Shadow Region::shadow(uint64_t offset, uint32_t size) const {
    uint64_t defined = ~uint64_t{0};
    if (defined_) std::memcpy(&defined, defined_bits() + offset, size);
    for (uint32_t byte = 0; byte < size && poisoned_bytes_ != 0; ++byte) {
        if (is_unset_word(offset + byte)) defined &= ~(uint64_t{0xff} << 8 * byte);
    }
    return {~defined, defined == ~uint64_t{0} ? 0 : first_origin(offset, size)};
}

void Region::set_shadow(uint64_t offset, uint32_t size, Shadow shadow) {
    if (!defined_) return;
    const uint64_t defined = ~shadow.undefined_bits;
    std::memcpy(defined_bits() + offset, &defined, size);
    if (shadow.undefined_bits == 0 || (shadow.origin == 0 && !origins_)) return;
    if (!origins_) origins_ = Mapping(bytes + kPadding);
    for (uint64_t word = offset / kOriginBytes; word * kOriginBytes < offset + size; ++word) {
        origins_.as<OriginId>()[word] = shadow.origin;
    }
}

OriginId Region::first_origin(uint64_t offset, uint64_t size) const {
    if (!origins_) return 0;
    for (uint64_t byte = offset; byte < offset + size; ++byte) {
        if (defined_bits()[byte] == std::byte{0xff}) continue;
        if (const OriginId origin = origins_.as<OriginId>()[byte / kOriginBytes]) return origin;
    }
    return 0;
}

}  // namespace cugrade::sim
