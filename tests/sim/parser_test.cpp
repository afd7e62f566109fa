#include <doctest/doctest.h>

#include <bit>
#include <tuple>

#include "harness/base/error.hpp"
#include "harness/ptx/lexer.hpp"
#include "tests/sim/ptx_runner.hpp"

namespace cugrade::sim::test {
namespace {

using Form = ptx::Operand::Form;

Lines tokens_in(std::string_view text) {
    Lines tokens;
    for (ptx::Lexer lexer(text); !lexer.peek().empty();) tokens.emplace_back(lexer.take());
    return tokens;
}

std::string refusal_of(const std::string& text) {
    try {
        const PtxRunner runner(text);
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

}  // namespace

TEST_CASE("the lexer keeps mnemonics whole, parts directives, and skips comments") {
    CHECK(tokens_in("@!%p1 ld.shared::cta.u32 %r1,[$x+-4]; // no\n/* nor\nthis */.reg.b32") ==
          Lines{"@", "!", "%p1", "ld.shared::cta.u32", "%r1", ",", "[", "$x", "+", "-", "4", "]", ";", ".reg", ".b32"});
    CHECK(tokens_in("1.5e-3 0x1e-3") == Lines{"1.5e-3", "0x1e", "-", "3"});
    CHECK(tokens_in("a /* never closed") == Lines{"a"});
    CHECK(tokens_in("\"never closed\\") == Lines{"\"never closed\\"});
    CHECK(ptx::Lexer(R"("a\"b\303\251\\")").take_string() == "a\"b\xc3\xa9\\");
}

TEST_CASE("numbers come in every base") {
    const std::tuple<const char*, Form, uint64_t> numbers[] = {
        {"42U", Form::Integer, 42},
        {"0", Form::Integer, 0},
        {"017", Form::Integer, 15},
        {"0b101", Form::Integer, 5},
        {"0xFE", Form::Integer, 254},
        {"18446744073709551615", Form::Integer, UINT64_MAX},
        {"0f3F800000", Form::Float32, 0x3f800000},
        {"0d4000000000000000", Form::Float64, std::bit_cast<uint64_t>(2.0)},
        {"2.5e-1", Form::Float64, std::bit_cast<uint64_t>(0.25)}};
    for (const auto& [text, form, value] : numbers) {
        const ptx::Operand number = ptx::Lexer(text).take_number();
        CHECK(number.form == form);
        CHECK(number.value == value);
    }
    for (const char* text : {"18446744073709551616", "09", "0x", "0fXYZ", "1.2.3", "12ab", "name", ""})
        CHECK_THROWS_AS(ptx::Lexer(text).take_number(), Error);
}

TEST_CASE("an error gives the line, what is there, and what was wanted") {
    CHECK_THROWS_WITH_AS(ptx::parse(".version 8.0\n\n.global .u32 7;"),
                         "line 3 of the PTX has `7` where a name was expected", Error);
    const std::pair<std::string, const char*> refusals[] = {
        {"\xff", "`\\xff` where a declaration"},
        {".global .u33 x;", "a type"},
        {".global .u32 x", "`;`"},
        {".global .u32 x[2] = {1, 2;", "`}`"},
        {".global .b8 x[4294967296][4294967296];", "at most"},
        {".global .align 1000000 .b8 x;", "at most 65536"},
        {".global .b8 x[2000000000], y[2000000000];", "more than 2 GiB"},
        {".shared .b8 x[1000000000];", "too much shared memory"},
        {".entry k() { .local .b8 x[2000000]; }", "too large a frame"},
        {".file 2 name", "a string"},
        {".section .debug {", "more"},
        {".entry k() { ret;", "a name"},
        {".entry k() { ld.u32 r, []; }", "an address"},
        {".entry k() " + std::string(100000, '{'), "fewer nested scopes"},
        {".entry k() { mov " + std::string(100000, '('), "a simpler operand"}};
    for (const auto& [text, words] : refusals) {
        const std::string refusal = refusal_of(text);
        CHECK_MESSAGE(refusal.find(words) != std::string::npos, refusal);
    }
}

TEST_CASE("a module's declarations are read") {
    const ptx::Module module = ptx::parse(R"(
        .target sm_80, debug
        .file 3 "a.cu", 0, 0
        .extern .shared .align 16 .b8 dynamic[];
        .global .attribute(.managed) .v2 .f32 grid[2][3];
        .const .s16 table[] = {1, -2, 3};
        .visible .entry k(.param .u64 .ptr .global .align 64 p, .param .align 8 .b8 s[24]) .maxntid 16, 4, 2 { ret; })");
    CHECK(module.architecture == 80);
    CHECK(module.files.at(3) == "a.cu");
    REQUIRE(module.variables.size() == 3);
    CHECK((module.variables[0].is_extern && module.variables[0].bytes == 0));
    CHECK((module.variables[1].is_managed && module.variables[1].bytes == 48));
    CHECK((module.variables[2].bytes == 6 && module.variables[2].initial.at(1).value == -uint64_t{2}));
    const ptx::Function& kernel = module.functions.at(0);
    CHECK(kernel.max_threads == 128);
    CHECK(kernel.parameters.at(0).alignment == 8);
    CHECK(kernel.parameters.at(1).bytes == 24);
}

TEST_CASE("code inlined from a header is blamed on the student's line") {
    // The tag is on line 3 of the text; see try_kernel.
    const KernelResult result = try_kernel(R"(mov.u32 %r0, 0; // call
        .loc 2 900 1, function_name helper, inlined_at 1 3 0 st.global.u32 [%a+256], %r0;)");
    CHECK(result.found == "out-of-bounds at call");
}

TEST_CASE("what the simulator lacks is refused by name, and only if it is reached") {
    const std::pair<std::string, const char*> lacking[] = {
        {"tex.a1d.v4.f32.s32 {%f0, %f1, %f2, %f3}, [%a, {%t, %t}];", "`tex.a1d.v4.f32.s32`"},
        {"add.newfangled.u32 %r0, %t, %t;", "`add.newfangled.u32`"},
        {"ld.global.newfangled.u32 %r0, [%a];", "`ld.global.newfangled.u32`"},
        {"add.u32 %r0, %t;", "`add.u32`"},
        {"mov.u32 %r0, %newfangled;", "`%newfangled`"},
        {"call elsewhere;", "`elsewhere`"}};
    for (const auto& [code, name] : lacking) {
        const KernelResult result = try_kernel(code + " // here", {}, ".extern .func elsewhere();");
        CHECK(result.found == "unsupported at here");
        CHECK_MESSAGE(result.says(name), result.messages);
        CHECK(result.outcome.gave_up);
        CHECK(try_kernel("setp.eq.u32 %p0, %t, 9; @%p0 " + code, {}, ".extern .func elsewhere();").found == "");
    }
}

}  // namespace cugrade::sim::test
