#include "harness/sim/execute/properties.hpp"

#include <algorithm>
#include <string_view>

#include "harness/base/mapping.hpp"
#include "harness/runtime/device/device.hpp"
#include "harness/sim/alu/operation.hpp"

namespace cugrade::sim {
namespace {

constexpr int kRegisters = 65536;
constexpr int kSharedBytes = 65536;
constexpr int kMaxBlocks = 16;
constexpr int kMaxThreads = 1024;

// By cudaDeviceAttr.
constexpr std::pair<int, int> kAttributes[] = {
    {attribute::kMaxThreadsPerBlock, kMaxThreads},
    {attribute::kMaxBlockX, 1024},
    {attribute::kMaxBlockX + 1, 1024},
    {attribute::kMaxBlockX + 2, 64},
    {attribute::kMaxGridX, 2147483647},
    {attribute::kMaxGridX + 1, 65535},
    {attribute::kMaxGridX + 2, 65535},
    {attribute::kSharedBytesPerBlock, 49152},
    {9, 65536},  // constant memory
    {10, kWarpSize},
    {11, 2147483647},  // pitch
    {12, kRegisters},
    {13, 1590000},  // clock, kHz
    {attribute::kTextureAlignment, 512},
    {15, 1},  // copies overlap kernels
    {attribute::kMultiprocessors, kMultiprocessors},
    {19, 1},  // maps host memory
    {attribute::kMaxArray1D, 131072},
    {attribute::kMaxArray2D, 131072},
    {attribute::kMaxArray2D + 1, 65536},
    {attribute::kMaxArray3D, 16384},
    {attribute::kMaxArray3D + 1, 16384},
    {attribute::kMaxArray3D + 2, 16384},
    {31, 1},        // concurrent kernels
    {36, 5001000},  // memory clock, kHz
    {37, 256},      // memory bus, bits
    {attribute::kL2Bytes, 4 << 20},
    {attribute::kThreadsPerMultiprocessor, kThreadsPerMultiprocessor},
    {40, 3},  // copy engines
    {41, 1},  // unified addressing
    {attribute::kMaxDeepArray3D, 8192},
    {attribute::kMaxDeepArray3D + 1, 8192},
    {attribute::kMaxDeepArray3D + 2, 32768},
    {attribute::kTexturePitchAlignment, 32},
    {69, 1 << 28},  // texels over linear memory
    {attribute::kMaxPitchedTexture, 131072},
    {attribute::kMaxPitchedTexture + 1, 65000},
    {attribute::kMaxPitchedTexture + 2, 2097120},
    {attribute::kMajor, 7},
    {attribute::kMinor, 5},
    {78, 1},
    {79, 1},
    {80, 1},  // stream priorities; global and local memory use L1
    {attribute::kSharedBytesPerMultiprocessor, kSharedBytes},
    {attribute::kRegistersPerMultiprocessor, kRegisters},
    {83, 1},
    {87, 32},  // how many times slower doubles are than floats
    {89, 1},
    {90, 1},  // managed memory, also while kernels run; preemption
    {attribute::kSharedBytesOptIn, kSharedBytes},
    {99, 1},  // cudaHostRegister
    {attribute::kBlocksPerMultiprocessor, kMaxBlocks},
    {115, 1},  // cudaMallocAsync
};

// Registers go to warps in units of 256, from four equal banks.
uint32_t warps_that_fit(uint32_t registers_per_thread) {
    return kRegisters / 4 / round_up(uint64_t{std::max(registers_per_thread, 1U)} * kWarpSize, 256) * 4;
}

}  // namespace

protocol::DeviceFacts simulated_device() {
    protocol::DeviceFacts facts{.name = "cugrade simulator", .memory_bytes = uint64_t{16} << 30};
    for (const auto& [number, value] : kAttributes) facts.attributes[number] = value;
    return facts;
}

uint32_t largest_block(uint32_t registers_per_thread) {
    return std::min<uint32_t>(kMaxThreads, warps_that_fit(registers_per_thread) * kWarpSize);
}

uint32_t resident_blocks(const protocol::KernelFacts& kernel, uint32_t block_size, uint32_t dynamic_shared_bytes) {
    const uint32_t warps = (block_size + kWarpSize - 1) / kWarpSize;
    const uint64_t shared_bytes = round_up(uint64_t{kernel.static_shared_bytes} + dynamic_shared_bytes, 256);
    return std::min<uint64_t>({kMaxBlocks, kThreadsPerMultiprocessor / kWarpSize / warps,
                               warps_that_fit(kernel.registers) / warps,
                               kSharedBytes / std::max<uint64_t>(shared_bytes, 1)});
}

}  // namespace cugrade::sim
