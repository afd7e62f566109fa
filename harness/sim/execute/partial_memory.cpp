#include "harness/sim/execute/partial_memory.hpp"

#include <cstring>

namespace cugrade::sim {

void GeneratedInput::make(uint64_t offset, std::span<std::byte> bytes) const {
    with_type(type, [&](auto zero) {
        for (uint64_t done = 0; done < bytes.size();) {
            const auto value = generate<decltype(zero)>(values, key, (offset + done) / sizeof zero);
            const uint64_t skipped = (offset + done) % sizeof zero;
            const uint64_t size = std::min(sizeof zero - skipped, bytes.size() - done);
            std::memcpy(&bytes[done], reinterpret_cast<const std::byte*>(&value) + skipped, size);
            done += size;
        }
    });
}

void set_loaded_value(const Transfer& transfer, Lanes& result, int lane, uint64_t bits) {
    const int spare_bits = 64 - 8 * transfer.instruction.element_bytes;
    set_value(result, lane,
              transfer.instruction.is_signed ? static_cast<int64_t>(bits << spare_bits) >> spare_bits : bits);
}

}  // namespace cugrade::sim
