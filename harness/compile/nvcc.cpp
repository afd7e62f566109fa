#include "harness/compile/nvcc.hpp"

#include <fmt/core.h>

#include <charconv>

#include "harness/base/text.hpp"
#include "harness/compile/diagnostics.hpp"
#include "harness/compile/toolchain.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kKnownGood = R"(#include <algorithm>
#include <functional>
#include <iostream>
#include <vector>
__global__ void fill(float* out) { out[threadIdx.x] = 1; }
void launch(float* out) { fill<<<1, 32>>>(out); }
)";

// The text of a C string literal, given from after its opening quote.
std::string unquote(std::string_view literal) {
    std::string text;
    while (!literal.empty() && literal[0] != '"') {
        if (literal[0] == '\\' && literal.size() > 1) {
            literal.remove_prefix(1);
            unsigned byte = 0;
            const std::string_view digits = literal.substr(0, 3);
            const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr;
            if (end != digits.data()) {
                text += static_cast<char>(byte);
                literal.remove_prefix(end - digits.data());
                continue;
            }
        }
        text += literal[0];
        literal.remove_prefix(1);
    }
    return text;
}

ToolResult run_phase(const Workshop& workshop, const CudaUnit& unit, const char* phase, const std::string& output) {
    const Arguments arguments = unit.options + Arguments{phase, unit.file, "-o", output};
    if (!unit.extended_lambda) {
        ToolResult result = workshop.nvcc(arguments, unit.host_options);
        if (result.succeeded || !contains(result.log, "extended-lambda")) return result;
    }
    return workshop.nvcc(arguments + Arguments{"--extended-lambda"}, unit.host_options);
}

}  // namespace

Arguments cuda_options(const Toolchain& toolchain, const std::string& arch, bool unoptimised) {
    return {kCudaDialect,
            "--expt-relaxed-constexpr",
            unoptimised ? "-G" : "-lineinfo",
            fmt::format("-gencode=arch=compute_{0},code=sm_{0}", architecture_number(toolchain, arch)),
            "-Xptxas=-v",
            "--keep"};
}

// With DWARF 5, binutils 2.40 gives the name of nvcc's intermediate file in place of the user's.
Arguments guest_options() {
    return {"-O0", "-gdwarf-4", "-g1", "-pipe", "-fno-pie", "-ffunction-sections", "-fdata-sections"};
}

bool has_device_lambda(std::string_view text) {
    const std::string packed = replace_all(replace_all(text, " ", ""), "\n", "");
    return contains(packed, "]__device__") || contains(packed, "]__host__");
}

ToolResult compile_cuda(const Workshop& workshop, const CudaUnit& unit, const std::string& object) {
    return run_phase(workshop, unit, "-c", object);
}

ToolResult translate_cuda(const Workshop& workshop, const CudaUnit& unit, const std::string& source) {
    return run_phase(workshop, unit, "-cuda", source);
}

std::string ptx_of(const Workshop& workshop, const CudaUnit& unit) {
    std::vector<std::string> lines = split(read_file(workshop.path(fs::path(unit.file).stem() += ".ptx")), '\n');
    for (std::string& line : lines) {
        if (!trim(line).starts_with(".file")) continue;
        line = fmt::format("{}\"{}\"", before(line, "\""), source_key(unquote(after(line, "\""))));
    }
    return join(lines, "\n");
}

void rule_out_toolchain(const Toolchain& toolchain, std::string_view log, const FileNames& names) {
    const std::vector<Diagnostic> errors = errors_in(log);
    if (!errors.empty()) {
        const Diagnostic& first = errors.front();
        if (first.is_in_caller() || first.headline.starts_with("ptxas") || names.first_line_in(first.headline) ||
            names.starts_with_supplied(first.headline))
            return;
    }
    const Workshop workshop(toolchain, {}, Trust::Confined);
    workshop.write("good.cu", kKnownGood);
    const CudaUnit unit = {"good.cu", cuda_options(toolchain, "compute_75", false), guest_options()};
    const ToolResult result = compile_cuda(workshop, unit, "good.o");
    if (!result.succeeded) {
        throw Error(fmt::format(
            "nvcc {} ({}) cannot compile even a trivial program with {}. If that compiler is too "
            "new for it, install an older g++ and name it in NVCC_CCBIN; otherwise reinstall the "
            "toolkit, or set CUGRADE_NVCC to another.\n{}",
            toolchain.version, toolchain.nvcc.string(), toolchain.host_compiler.string(), excerpt(result.log)));
    }
    if (errors.empty()) throw Error("nvcc failed without naming an error. Try again.\n" + excerpt(log));
}

}  // namespace cugrade
