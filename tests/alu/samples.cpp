#include "tests/alu/samples.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cugrade::alu_test {
namespace {

using sim::low_bits;
using sim::alu::FloatFormat;

// The standard distributions differ between libraries.
class Random {
public:
    uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }
    int below(int limit) { return static_cast<int>(bits() % static_cast<uint64_t>(limit)); }

private:
    uint64_t state_ = 0;
};

std::vector<uint64_t> integer_edges(int bits) {
    const uint64_t top = uint64_t{1} << (bits - 1);
    std::vector<uint64_t> edges{0, 1, 2, 3, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257};
    edges.insert(edges.end(), {0x7fff, 0x8000, 0xffff, 0x800000, 0x1000001, 0x7fffffff, 0x80000000, 0xffffffff});
    edges.insert(edges.end(), {0x100000000, 0x20000000000001, 0x807f80ff, top - 1, top, top + 1});
    edges.insert(edges.end(), {~uint64_t{0}, ~uint64_t{1}, ~uint64_t{2}, ~uint64_t{31}, ~uint64_t{128}});
    return edges;
}

std::vector<uint64_t> float_edges(FloatFormat format) {
    const uint64_t unit = uint64_t{1} << format.fraction_bits;
    const uint64_t one = format.one();
    const uint64_t infinity = format.infinity();
    const uint64_t half_ulp = one - static_cast<uint64_t>(format.fraction_bits + 1) * unit;
    std::vector<uint64_t> magnitudes{0, 1, unit - 1, unit, 2 * unit - 1, half_ulp, one - 1, one, one + 1};
    magnitudes.insert(magnitudes.end(), {infinity - 1, infinity, infinity + 5, infinity + unit / 2 + unit / 8});
    for (const double value : {0.5, 1.5, 2.5, 255.5, 65520.0, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1.fffffefp-127}) {
        magnitudes.push_back(sim::alu::round_double(value, {format}));
    }
    std::vector<uint64_t> edges;
    for (const uint64_t magnitude : magnitudes) edges.insert(edges.end(), {magnitude, magnitude | format.sign_bit()});
    return edges;
}

// Often with a run of equal bits at the end, which makes halfway cases and their neighbours.
uint64_t random_digits(Random& random, int bits) {
    const uint64_t digits = random.bits() & low_bits(bits);
    const uint64_t tail = low_bits(random.below(bits));
    switch (random.below(4)) {
        case 0: return digits & ~tail;
        case 1: return digits | tail;
        default: return digits;
    }
}

uint64_t random_integer(Random& random, int bits) {
    if (random.below(4) == 0) return static_cast<uint64_t>(random.below(40));
    if (random.below(2) == 0) return random_digits(random, bits);
    const uint64_t magnitude = random_digits(random, 1 + random.below(bits));
    return random.below(3) == 0 ? 0 - magnitude : magnitude;
}

uint64_t random_float(Random& random, FloatFormat format) {
    // Near one, in the range of the integers, near the limits of the narrower formats, and anywhere.
    const int bias = format.bias();
    const std::array<std::array<int, 2>, 8> ranges{
        {{-3, 4}, {-3, 4}, {-27, 18}, {0, 66}, {-152, -122}, {-bias, 3 - bias}, {124, 129}, {-bias, bias + 1}}};
    const auto [first, end] = ranges[static_cast<size_t>(random.below(ranges.size()))];
    const auto exponent = static_cast<uint64_t>(std::clamp(bias + first + random.below(end - first), 0, 2 * bias));
    const uint64_t sign = random.bits() & format.sign_bit();
    return sign | exponent << format.fraction_bits | random_digits(random, format.fraction_bits);
}

// The values of one source.
class Pool {
public:
    Pool(const std::string& type, int bits)
        : format_(float_format(type)),
          is_pair_(type.ends_with("16x2")),
          bits_(is_pair_ ? 16 : bits),
          edges_(format_ ? float_edges(*format_) : integer_edges(bits_)) {}

    size_t edge_count() const { return edges_.size(); }

    // The edge value of that index, or past them a random value.
    uint64_t value(size_t index, Random& random) const {
        const uint64_t low = element(index, random) & low_bits(bits_);
        if (is_pair_) return low | element(random.bits() % (2 * kSide), random) << 16;
        return low | (random.bits() & ~low_bits(bits_));
    }

private:
    uint64_t element(size_t index, Random& random) const {
        if (index < edges_.size()) return edges_[index];
        return format_ ? random_float(random, *format_) : random_integer(random, bits_);
    }

    std::optional<FloatFormat> format_;
    bool is_pair_;
    int bits_;
    std::vector<uint64_t> edges_;
};

Sample make_sample(const std::vector<Pool>& pools, size_t row, size_t column, Random& random) {
    Sample sample{};
    if (pools.size() == 1) {
        // The edge values lie on the diagonal, with their neighbours beside them.
        const bool is_near = row < pools[0].edge_count() && column + 2 >= row && column <= row + 2;
        sample[0] = is_near ? pools[0].value(row, random) + column - row : pools[0].value(kSide, random);
        return sample;
    }
    for (size_t source = 0; source < pools.size(); ++source) {
        const std::array<size_t, sim::kMaxSources> indices{row, column, random.bits() % 96, random.bits() % 96};
        sample[source] = pools[source].value(indices[source], random);
    }
    // Operands that are nearly equal cancel.
    if (row >= pools[0].edge_count() && column >= kSide - 3) sample[1] = sample[0] + column - (kSide - 2);
    return sample;
}

}  // namespace

std::optional<FloatFormat> float_format(std::string_view type) {
    if (type.starts_with("f16")) return sim::alu::kHalf;
    if (type.starts_with("bf16")) return sim::alu::kBfloat;
    if (type == "f32") return sim::alu::kSingle;
    if (type == "f64") return sim::alu::kDouble;
    return std::nullopt;
}

std::vector<Sample> make_samples(const Instruction& instruction) {
    const std::vector<std::string> types = instruction.types();
    std::vector<Pool> pools;
    for (size_t source = 0; source < instruction.operation.source_count; ++source) {
        const int bits = instruction.operation.sources[source].bits;
        const std::string& type = instruction.has("slct") && source < 2 ? types.front() : types.back();
        pools.emplace_back(bits == 1 ? "pred" : type, bits);
    }
    Random random;
    std::vector<Sample> samples;
    for (size_t index = 0; index < kSampleCount; ++index) {
        samples.push_back(make_sample(pools, index / kSide, index % kSide, random));
        // fns is defined only for a base inside the word.
        if (instruction.mnemonic == "fns.b32") samples.back()[1] &= 31;
    }
    return samples;
}

Results simulate(const sim::Operation& operation, const std::vector<Sample>& samples) {
    Results results;
    std::array<sim::Lanes, sim::kMaxSources> sources{};
    sim::Lanes result{};
    sim::AluCall call{&result, {}, ~sim::LaneMask{0}, operation.modifiers};
    for (size_t first = 0; first < samples.size(); first += sim::kWarpSize) {
        const size_t lanes = std::min<size_t>(sim::kWarpSize, samples.size() - first);
        for (size_t source = 0; source < operation.source_count; ++source) {
            call.sources[source] = &sources[source];
            for (size_t lane = 0; lane < lanes; ++lane) {
                sources[source].low[lane] = static_cast<uint32_t>(samples[first + lane][source]);
                sources[source].high[lane] = static_cast<uint32_t>(samples[first + lane][source] >> 32);
            }
        }
        operation.function(call);
        for (size_t lane = 0; lane < lanes; ++lane) {
            results.push_back(uint64_t{result.high[lane]} << 32 | result.low[lane]);
        }
    }
    return results;
}

std::string describe(const sim::Operation& operation, const Sample& sample) {
    std::string text;
    for (size_t source = 0; source < operation.source_count; ++source) {
        text +=
            fmt::format("{}{:#x}", source == 0 ? "" : ", ", sample[source] & low_bits(operation.sources[source].bits));
    }
    return text;
}

}  // namespace cugrade::alu_test
