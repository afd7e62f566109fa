#include "harness/compile/host_pass.hpp"

#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/cache.hpp"
#include "harness/compile/caller.hpp"

namespace cugrade {
namespace {

constexpr const char* kPreamble = "preamble.h";
constexpr const char* kPrecompiled = "preamble.h.gch";

// A compiler that cannot use the precompiled form reads the text beside it.
fs::path precompile(const Toolchain& toolchain, std::string_view text, const Arguments& options) {
    const std::string key = fingerprint(Arguments{toolchain.identity, std::string(text)} + options);
    return cached("preamble", key, [&](const fs::path& draft) {
        const Workshop workshop(toolchain, {}, Trust::Confined);
        workshop.write(kPreamble, text);
        if (workshop.host_compiler(options + Arguments{"-x", "c++-header", kPreamble, "-o", kPrecompiled}).succeeded)
            copy_to(workshop.path(kPrecompiled), draft / kPrecompiled);
        write_file(draft / kPreamble, text);
    });
}

ToolResult compile_host_side(const Workshop& workshop, const CudaUnit& unit, const std::string& source,
                             const std::string& object) {
    const std::string text = read_file(workshop.path(source));
    const Arguments options = Arguments{kCudaDialect, "-Wno-psabi"} + unit.host_options;
    const Arguments files = {"-c", source, "-o", object};
    // The lines before the unit's first name only the working folder.
    const size_t start = text.find("# 1 \"" + unit.file + "\"");
    const size_t end = text.find('\n', text.find(kEndOfPreamble, start));
    const std::string_view preamble =
        end == std::string::npos ? "" : std::string_view(text).substr(start, end + 1 - start);
    // A toolkit with an awkward path is reached through the scratch folder, and no two preambles would be alike.
    if (preamble.empty() || contains(preamble, kScratchPrefix)) return workshop.host_compiler(options + files);
    const fs::path entry = precompile(workshop.toolchain(), preamble, options);
    workshop.write(source, std::string_view(text).substr(end + 1));
    return workshop.run(workshop.toolchain().host_compiler, options + Arguments{"-include", entry / kPreamble} + files,
                        {entry});
}

}  // namespace

ToolResult compile_caller(const Workshop& workshop, const CudaUnit& unit, const std::string& object) {
    const std::string source = unit.file + ".cpp";
    ToolResult result = translate_cuda(workshop, unit, source);
    if (!result.succeeded) return result;
    try {
        if (const ToolResult host = compile_host_side(workshop, unit, source, object); host.succeeded)
            return {true, result.output, result.log + host.log};
    } catch (const Error&) {
        return compile_cuda(workshop, unit, object);  // Even a limit may be the fault of a damaged cache.
    }
    return compile_cuda(workshop, unit, object);
}

}  // namespace cugrade
