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
        const BuildDir build_dir(toolchain, {}, Trust::Confined);
        build_dir.write(kPreamble, text);
        if (build_dir.host_compiler(options + Arguments{"-x", "c++-header", kPreamble, "-o", kPrecompiled}).succeeded)
            copy_to(build_dir.path(kPrecompiled), draft / kPrecompiled);
        write_file(draft / kPreamble, text);
    });
}

ToolResult compile_host_side(const BuildDir& build_dir, const CudaUnit& unit, const std::string& source,
                             const std::string& object) {
    const std::string text = read_file(build_dir.path(source));
    const Arguments options = Arguments{kCudaDialect, "-Wno-psabi"} + unit.host_options;
    const Arguments files = {"-c", source, "-o", object};
    // The lines before the unit's first name only the working folder.
    const size_t start = text.find("# 1 \"" + unit.file + "\"");
    const size_t end = text.find('\n', text.find(kEndOfPreamble, start));
    const std::string_view preamble =
        end == std::string::npos ? "" : std::string_view(text).substr(start, end + 1 - start);
    // A toolkit with an awkward path is reached through the scratch folder, and no two preambles would be alike.
    if (preamble.empty() || contains(preamble, kScratchPrefix)) return build_dir.host_compiler(options + files);
    const fs::path entry = precompile(build_dir.toolchain(), preamble, options);
    build_dir.write(source, std::string_view(text).substr(end + 1));
    return build_dir.run(build_dir.toolchain().host_compiler,
                         options + Arguments{"-include", entry / kPreamble} + files, {entry});
}

}  // namespace

ToolResult compile_caller(const BuildDir& build_dir, const CudaUnit& unit, const std::string& object) {
    const std::string source = unit.file + ".cpp";
    ToolResult result = translate_cuda(build_dir, unit, source);
    if (!result.succeeded) return result;
    try {
        if (const ToolResult host = compile_host_side(build_dir, unit, source, object); host.succeeded)
            return {true, result.output, result.log + host.log};
    } catch (const Error&) {
        return compile_cuda(build_dir, unit, object);  // Even a limit may be the fault of a damaged cache.
    }
    return compile_cuda(build_dir, unit, object);
}

}  // namespace cugrade
