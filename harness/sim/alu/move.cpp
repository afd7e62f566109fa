// Instructions that pass a source on unchanged: mov, selp, slct, and the packing of a vector operand.
#include "harness/sim/alu/float_rules.hpp"
#include "harness/sim/alu/loops.hpp"

namespace cugrade::sim::alu {
namespace {

template <class T>
T copy(T value) {
    return value;
}

uint32_t copy_predicate(uint32_t value) { return value & 1; }

template <class T>
T choose(uint32_t a, uint32_t b, uint32_t predicate) {
    return static_cast<T>(blend(0U - (predicate & 1), a, b));
}

Halves choose64(Halves a, Halves b, uint32_t predicate) {
    return {choose<uint32_t>(a.low, b.low, predicate), choose<uint32_t>(a.high, b.high, predicate)};
}

uint64_t choose_by_sign(Modifiers modifiers, uint64_t a, uint64_t b, uint64_t selector) {
    if (modifiers.source == Type::F32) return read_float(modifiers, selector) >= 0 ? a : b;
    return static_cast<int32_t>(selector) >= 0 ? a : b;
}

uint32_t pack_2x8(uint32_t a, uint32_t b) { return (a & 0xff) | (b & 0xff) << 8; }
uint32_t pack_2x16(uint32_t a, uint32_t b) { return (a & 0xffff) | b << 16; }
Halves pack_2x32(uint32_t a, uint32_t b) { return {a, b}; }
uint32_t pack_4x8(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return pack_2x16(pack_2x8(a, b), pack_2x8(c, d)); }
Halves pack_4x16(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return {pack_2x16(a, b), pack_2x16(c, d)}; }

constexpr Form kMoveForms[] = {
    {"mov pred", "t=t", kAllLanes<copy_predicate>, Taint::Moved},
    {"mov b16|u16", "t=t", kAllLanes<copy<uint16_t>>, Taint::Moved},
    {"mov s16", "t=t", kAllLanes<copy<int16_t>>, Taint::Moved},
    {"mov $any32", "t=t", kAllLanes<copy<uint32_t>>, Taint::Moved},
    {"mov $any64", "t=t", kAllLanes<copy<Halves>>, Taint::Moved},
    {"selp b16|u16", "t=ttp", kAllLanes<choose<uint16_t>>, Taint::Select},
    {"selp s16", "t=ttp", kAllLanes<choose<int16_t>>, Taint::Select},
    {"selp $any32", "t=ttp", kAllLanes<choose<uint32_t>>, Taint::Select},
    {"selp $any64", "t=ttp", kAllLanes<choose64>, Taint::Select},
    {"slct $bits|$int|f32|f64 s32", "t=tts", kActiveLanes<choose_by_sign>, Taint::Moved, 0b100},
    {"slct {ftz} $bits|$int|f32|f64 f32", "t=tts", kActiveLanes<choose_by_sign>, Taint::Moved, 0b100},
    {"pack b16 b8", "t=ss", kAllLanes<pack_2x8>, Taint::Moved},
    {"pack b32 b16", "t=ss", kAllLanes<pack_2x16>, Taint::Moved},
    {"pack b64 b32", "t=ss", kAllLanes<pack_2x32>, Taint::Moved},
    {"pack b32 b8", "t=ssss", kAllLanes<pack_4x8>, Taint::Moved},
    {"pack b64 b16", "t=ssss", kAllLanes<pack_4x16>, Taint::Moved},
};

}  // namespace

std::span<const Form> move_forms() { return kMoveForms; }

}  // namespace cugrade::sim::alu
