// Device memory that notices overruns. A buffer ends within 512 bytes of unmapped addresses, so that a kernel which
// goes further faults, and the slack on both sides holds canaries. Where the driver cannot map pages at an address
// of our choosing, the canaries are all there is.
#pragma once

#include <map>
#include <optional>

#include "harness/gpu/stream.hpp"
#include "harness/plan/finding.hpp"
#include "harness/runtime/device/address_space.hpp"

namespace cugrade::gpu {

class GuardedMemory {
public:
    GuardedMemory(const Driver& driver, const Stream& stream);

    AddressSpace& addresses() { return addresses_; }
    Allocation* place(Allocation wanted);
    bool attach(const Allocation& allocation);
    // `healthy` is false once the GPU has faulted or hung, when nothing may wait for it.
    void detach(const Allocation& allocation, bool healthy);

    // Under WSL2, the GPU sees registered host memory at another address than the host does.
    Address on_device(Address address) const;
    bool has_moved_host_memory() const { return has_moved_host_memory_; }

    // Of all the buffers since the last time, the freed ones too.
    std::vector<Finding> take_overruns();

private:
    bool map_pages(const Allocation& allocation) const;
    bool register_host(const Allocation& allocation);
    void check_canaries(const Allocation& allocation);
    uint64_t canary_after(const Allocation& allocation) const;

    const Driver& driver_;
    const Stream& stream_;
    AddressSpace addresses_;
    bool has_guards_ = false;
    std::span<std::byte> canaries_;
    std::map<uint64_t, const Allocation*> live_;  // By serial.
    std::vector<Finding> overruns_;
    std::map<uint64_t, uint64_t> shifts_;  // By serial: what takes a host allocation's address to the GPU's for it.
    bool has_moved_host_memory_ = false;
};

}  // namespace cugrade::gpu
