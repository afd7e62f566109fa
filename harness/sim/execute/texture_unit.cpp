#include "harness/sim/execute/texture_unit.hpp"

#include <bit>
#include <cmath>

#include "harness/sim/alu/half.hpp"

namespace cugrade::sim {
namespace {

using Number = TexelFormat::Number;

constexpr int kWeightBits = 8;
constexpr int kWholeWeight = 1 << kWeightBits;
constexpr int64_t kOffTexture = -1;
constexpr uint32_t kFilteredNan = 0x7fffffff;
constexpr uint32_t kFilteredHalfNan = 0x7fffe000;

// Along one axis: two neighbouring texels, and the weight of the second.
struct Neighbours {
    std::array<int64_t, 2> index{};
    int weight = 0;

    int count() const { return weight == 0 ? 1 : 2; }
};

double without_subnormal(float value) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0, value) : value;
}

int64_t addressed(int64_t index, int64_t size, AddressMode mode) {
    if (index >= 0 && index < size) return index;
    if (mode == AddressMode::Border) return kOffTexture;
    if (mode == AddressMode::Clamp) return std::clamp<int64_t>(index, 0, size - 1);
    const int64_t phase = (index % (2 * size) + 2 * size) % (2 * size);
    return phase < size ? phase : mode == AddressMode::Wrap ? phase - size : 2 * size - 1 - phase;
}

// A normalised coordinate is cut to this many binary places before it is scaled: more in a large texture.
int places_of_coordinate(const Texture& texture, size_t axis) {
    const uint32_t longest = axis < 2 ? std::max(texture.size[0], texture.size[1]) : 0;
    return longest > 65536 ? 23 : longest > 8192 || texture.size[2] > 2048 ? 22 : 21;
}

double in_texels(double coordinate, const Texture& texture, size_t axis, bool repeats) {
    if (repeats) coordinate = std::isinf(coordinate) ? 0 : std::fmod(coordinate, 2);
    const double steps = 1 << places_of_coordinate(texture, axis);
    return std::floor(coordinate * steps) / steps * texture.size[axis];
}

Neighbours locate(const Texture& texture, size_t axis, float coordinate) {
    const int64_t size = texture.size[axis];
    AddressMode mode = texture.address_modes[axis];
    if (!texture.is_normalised && mode != AddressMode::Border) mode = AddressMode::Clamp;
    double place = std::isnan(coordinate) ? 0 : without_subnormal(coordinate);
    if (texture.is_normalised)
        place = in_texels(place, texture, axis, mode == AddressMode::Wrap || mode == AddressMode::Mirror);
    place = std::clamp(place, -0x1p31, 0x1p31);
    if (!texture.is_filtered) return {{addressed(static_cast<int64_t>(std::floor(place)), size, mode)}};
    // In 256ths of a texel, from the centre of the first.
    int64_t fixed = static_cast<int64_t>(std::floor(place * kWholeWeight + 0.5)) - kWholeWeight / 2;
    if (mode == AddressMode::Clamp) fixed = std::clamp<int64_t>(fixed, 0, (size - 1) * kWholeWeight);
    const int64_t first = fixed >> kWeightBits;
    return {{addressed(first, size, mode), addressed(first + 1, size, mode)},
            static_cast<int>(fixed & (kWholeWeight - 1))};
}

uint64_t offset_of(const Texture& texture, int64_t x, int64_t y, int64_t z) {
    if (x == kOffTexture || y == kOffTexture || z == kOffTexture) return Tap::kBorder;
    return (z * texture.size[1] + y) * texture.pitch + x * texture.format.bytes();
}

// Shares a weight between two neighbours. The one named by `rounded_up` gets a half that is left over.
std::array<int, 2> shared_out(int weight, const Neighbours& pair, int rounded_up) {
    const int second = (weight * pair.weight + kWholeWeight / 2 - 1 + rounded_up) >> kWeightBits;
    return {weight - second, second};
}

int32_t integer_in(const TexelFormat& format, uint32_t stored) {
    const int spare = 32 - 8 * format.channel_bytes;
    return static_cast<int32_t>(format.number == Number::Signed ? static_cast<int32_t>(stored << spare) >> spare
                                                                : stored);
}

int32_t largest_integer(Number number, int bytes) {
    return (1 << (8 * bytes - (number == Number::Signed ? 1 : 0))) - 1;
}

uint32_t fraction_bits(int32_t value, int32_t largest) {
    return std::bit_cast<uint32_t>(static_cast<float>(std::max(value, -largest)) / static_cast<float>(largest));
}

// Integers are blended to 16 bits, whatever their size.
uint32_t blend_integers(const TexelFormat& format, const Taps& taps, std::span<const uint32_t> stored) {
    int64_t sum = 0;
    for (size_t tap = 0; tap < taps.count; ++tap)
        sum += int64_t{taps.all[tap].weight} * integer_in(format, stored[tap]);
    if (format.channel_bytes == 1 && format.number == Number::Signed) {
        sum += ((sum >> 4) * 257 + 1024) >> 11;
    } else {
        sum = (sum * (format.channel_bytes == 1 ? 257 : 1) + kWholeWeight / 2) >> kWeightBits;
    }
    return fraction_bits(static_cast<int32_t>(sum), largest_integer(format.number, 2));
}

int exponent_of(double value, int least) { return value == 0 ? least : std::max(std::ilogb(value), least); }

// The texels of each slice are cut to the places of its largest and four more, and add up exactly. The two slices meet
// in a wider sum, whose exponent moves in fours. That is rounded to the precision of a texel, with ties away from zero.
uint32_t blend_reals(const TexelFormat& format, const Taps& taps, std::span<const uint32_t> stored) {
    const bool is_half = format.channel_bytes == 2;
    const int places = is_half ? 10 : 23;
    const int least_exponent = is_half ? -14 : -126;
    std::array<double, Taps::kMost> values{};
    std::array<int, 2> exponents = {least_exponent, least_exponent};
    double unbounded = 0;  // An infinity or a NaN counts even if its weight has been rounded away.
    for (size_t tap = 0; tap < taps.count; ++tap) {
        values[tap] = is_half ? half_to_double(stored[tap]) : without_subnormal(std::bit_cast<float>(stored[tap]));
        int& exponent = exponents[taps.all[tap].slice];
        if (!std::isfinite(values[tap])) {
            unbounded += values[tap];
        } else if (taps.all[tap].weight != 0) {
            exponent = exponent_of(values[tap], exponent);
        }
    }
    if (std::isnan(unbounded)) return is_half ? kFilteredHalfNan : kFilteredNan;
    if (unbounded != 0) return std::bit_cast<uint32_t>(static_cast<float>(unbounded));
    std::array<double, 2> slices = {-0.0, -0.0};
    for (size_t tap = 0; tap < taps.count; ++tap) {
        const auto& [offset, weight, slice] = taps.all[tap];
        const double unit = std::ldexp(1, exponents[slice] - places - 4);
        if (weight != 0) slices[slice] += std::trunc(values[tap] / unit) * unit * weight / kWholeWeight;
    }
    const double wide_unit = std::ldexp(1, ((std::max(exponents[0], exponents[1]) + 3) & ~3) - places - 15);
    const double sum = (std::floor(slices[0] / wide_unit) + std::floor(slices[1] / wide_unit)) * wide_unit;
    const double unit = std::ldexp(1, exponent_of(sum, least_exponent) - places);
    const auto rounded = static_cast<float>(std::round(sum / unit) * unit);
    return std::bit_cast<uint32_t>(static_cast<float>(without_subnormal(rounded)));
}

}  // namespace

Taps taps_at(const Texture& texture, const std::array<float, 3>& position) {
    Taps taps;
    if (texture.size[0] == 0 || texture.size[1] == 0) return taps;
    // The hardware has no 1D arrays: they are one row high, and so blend with a border above them.
    const Neighbours across = locate(texture, 0, position[0]);
    const Neighbours down = locate(texture, 1, position[1]);
    const Neighbours deep = texture.layout == Texture::Layout::Volume ? locate(texture, 2, position[2]) : Neighbours{};
    // Weights stay whole 256ths, so the order in which they are shared out matters.
    const std::array slices = shared_out(kWholeWeight, deep, 1);
    for (int z = 0; z < deep.count(); ++z) {
        const std::array columns = shared_out(slices[z], across, 1);
        for (int x = 0; x < across.count(); ++x) {
            const std::array weights = shared_out(columns[x], down, x);
            for (int y = 0; y < down.count(); ++y) {
                taps.all[taps.count++] = {offset_of(texture, across.index[x], down.index[y], deep.index[z]),
                                          static_cast<uint16_t>(weights[y]), static_cast<uint8_t>(z)};
            }
        }
    }
    return taps;
}

Taps taps_at(const Texture& texture, const std::array<int32_t, 3>& index) {
    Taps taps;
    for (size_t axis = 0; axis < index.size(); ++axis) {
        if (static_cast<uint32_t>(index[axis]) >= texture.size[axis]) return taps;
    }
    taps.all[taps.count++] = {offset_of(texture, index[0], index[1], index[2]), kWholeWeight, 0};
    return taps;
}

uint32_t border_bits(const Texture& texture, int channel) {
    const TexelFormat& format = texture.format;
    const float colour = texture.border.at(channel);
    const uint32_t mask = ~0U >> (32 - 8 * format.channel_bytes);
    if (texture.gives_fractions) {
        const double fraction =
            std::isnan(colour) ? 0 : std::clamp(colour, format.number == Number::Signed ? -1.F : 0.F, 1.F);
        const int32_t largest = largest_integer(format.number, format.channel_bytes);
        const double steps = 16.0 * (largest + 1);  // It is cut to four more places than it is then rounded to.
        return static_cast<int32_t>(std::round(std::trunc(fraction * steps) / steps * largest)) & mask;
    }
    if (format.number != Number::Real || format.channel_bytes == 4) return std::bit_cast<uint32_t>(colour) & mask;
    const uint16_t nearest = to_half(colour);
    return nearest - (std::abs(half_to_float(nearest)) > std::abs(colour) ? 1 : 0);
}

uint32_t point_value(const Texture& texture, uint32_t stored) {
    const TexelFormat& format = texture.format;
    if (texture.gives_fractions)
        return fraction_bits(integer_in(format, stored), largest_integer(format.number, format.channel_bytes));
    if (format.number != Number::Real || format.channel_bytes == 4) return integer_in(format, stored);
    // A half that is not a number keeps its bits.
    if ((stored & 0x7c00) == 0x7c00) return (stored & 0x8000) << 16 | 0x7f800000 | (stored & 0x3ff) << 13;
    return std::bit_cast<uint32_t>(half_to_float(stored));
}

uint32_t filtered_value(const Texture& texture, const Taps& taps, std::span<const uint32_t> stored) {
    return (texture.gives_fractions ? blend_integers : blend_reals)(texture.format, taps, stored);
}

}  // namespace cugrade::sim
