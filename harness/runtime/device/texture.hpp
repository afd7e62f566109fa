// CUDA arrays and textures, once the worker has found nothing wrong with them.
//
// An array is an allocation with a shape. Its address is the student's cudaArray_t, and copies speak of its bytes as if
// its rows and slices lay end to end. Kernels reach it only through a texture.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace cugrade {

struct TexelFormat {
    enum class Number : uint8_t { Signed, Unsigned, Real };  // As cudaChannelFormatKind.

    Number number = Number::Real;
    uint8_t channel_bytes = 4;
    uint8_t channels = 1;

    uint32_t bytes() const { return uint32_t{channel_bytes} * channels; }
};

struct ArrayShape {
    TexelFormat format;
    std::array<uint32_t, 3> extent{};  // In texels; 0 for a dimension that it lacks.
    uint32_t flags = 0;

    uint32_t size(size_t axis) const { return std::max(extent[axis], 1U); }
    bool is_volume() const { return extent[2] != 0; }
    uint64_t row_bytes() const { return uint64_t{extent[0]} * format.bytes(); }
    uint64_t slice_bytes() const { return row_bytes() * size(1); }
};

// As cudaTextureAddressMode.
enum class AddressMode : uint8_t { Wrap, Clamp, Mirror, Border };

struct Texture {
    enum class Layout : uint8_t { Linear, Pitched, FlatArray, Volume };

    Layout layout = Layout::Linear;
    uint64_t address = 0;  // Linear and pitched memory may lie anywhere: the real runtime does not look.
    TexelFormat format;
    std::array<uint32_t, 3> size = {1, 1, 1};
    uint64_t pitch = 0;
    std::array<AddressMode, 3> address_modes{};
    std::array<float, 4> border{};
    bool is_filtered = false;
    bool is_normalised = false;    // Its coordinates run from 0 to 1.
    bool gives_fractions = false;  // Of the largest value of its 8-bit or 16-bit integers.

    bool is_over_array() const { return layout >= Layout::FlatArray; }
    bool gives_reals() const { return format.number == TexelFormat::Number::Real || gives_fractions; }
};

}  // namespace cugrade
