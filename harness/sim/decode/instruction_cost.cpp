#include "harness/sim/decode/instruction_cost.hpp"

#include "harness/base/text.hpp"

namespace cugrade::sim {
namespace {

struct CostRow {
    std::string_view names;  // Each has a space on both sides.
    std::string_view part;   // Of the mnemonic. An empty one is in any.
    InstructionCost cost;
};

// The first row that fits counts.
constexpr CostRow kCostRows[] = {
    {" mov cvta ", "", {0.1F}},
    {" ld ldu st ", ".param", {0.3F}},
    {" ld ldu ", ".const", {0.5F}},
    {" ld ", ".cg", {.issues = 1, .skips_l1 = true}},
    {" ld ldu ", ".nc", {.issues = 1, .is_read_only = true}},
    {" bra ", ".uni", {0.5F}},

    {" fma mad ", ".f64", {1, 1, Pipe::Double, 2}},
    {" add sub mul ", ".f64", {1, 1, Pipe::Double, 1}},
    {" div rcp sqrt rsqrt ", ".f64", {16, 9, Pipe::Double, 1}},
    {" cvt ", ".f64", {1, 1, Pipe::Special}},
    {" setp min max ", ".f64", {1, 1, Pipe::Double}},

    {" fma mad ", "x2", {1, 1, Pipe::Float, 4}},
    {" fma mad ", "f16", {1, 1, Pipe::Float, 2}},
    {" fma mad ", ".f32", {1, 1, Pipe::Float, 2}},
    {" add sub mul ", "f16x2", {1, 1, Pipe::Float, 2}},
    {" add sub mul ", "f16", {1, 1, Pipe::Float, 1}},
    {" add sub mul ", ".f32", {1, 1, Pipe::Float, 1}},
    {" neg abs ", ".f", {0.1F}},
    {" div rcp sqrt rsqrt sin cos ex2 lg2 tanh ", ".approx", {2, 1, Pipe::Special, 1}},
    {" div rcp sqrt ", ".f32", {9, 1, Pipe::Special, 1}},
    {" cvt ", "f16", {1, 1, Pipe::Float}},
    {" cvt ", ".f32", {1, 1, Pipe::Special}},
    {" cvt ", "", {0.3F}},

    {" div rem ", "64", {70, 25, Pipe::Integer}},
    {" div rem ", "", {18, 3, Pipe::Special}},
    {" popc clz brev bfind ", "", {1, 1, Pipe::Special}},
    {" mul mad ", ".wide", {0.5F}},
    {" mul mad ", "64", {3.5F}},
    {" mul mad ", "", {0.9F}},
    {" add sub ", "64", {1, 0.5F, Pipe::Integer}},
    {" add sub ", "", {0.7F, 0.3F, Pipe::Integer}},
    {" and or not xor ", ".pred", {0.1F}},
    {" shl ", "", {0.5F, 0.25F, Pipe::Integer}},
    {" setp selp min max shr and or xor ", "64", {2, 2, Pipe::Integer}},
    {" setp set selp slct min max shr shf and or xor not lop3 prmt bfe bfi ", "", {1, 1, Pipe::Integer}},
};

}  // namespace

InstructionCost cost_of(std::string_view mnemonic) {
    const std::string name = " " + std::string(before(mnemonic, ".")) + " ";
    for (const CostRow& row : kCostRows) {
        if (contains(row.names, name) && contains(mnemonic, row.part)) return row.cost;
    }
    return {1};
}

}  // namespace cugrade::sim
