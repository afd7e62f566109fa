#include "grader/course/shipped_reference.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "grader/course/spec/field.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/build_dir.hpp"
#include "harness/compile/cache.hpp"
#include "harness/compile/guest_runtime.hpp"

namespace cugrade {
namespace {

constexpr const char* kAboutFile = ".reference/about.yaml";
constexpr const char* kHostFile = ".reference/host.bin";
constexpr const char* kDeviceFile = ".reference/device.ptx";

std::string processor() {
    utsname system{};
    ::uname(&system);
    return system.machine;
}

// 13000 for "13.0.88", as a driver gives its own version.
int cuda_number(const std::string& version) {
    return 1000 * leading_number(version) + 10 * leading_number(after(version, "."));
}

std::string without_lines(const std::string& ptx) {
    std::string kept;
    bool in_section = false;
    for (const std::string& line : split(ptx, '\n')) {
        const std::string_view text = trim(line);
        in_section = in_section || text.starts_with(".section");
        const bool is_note = text.starts_with(".loc\t") || text.starts_with(".loc ") || text.starts_with(".file") ||
                             text.starts_with("//");
        if (!in_section && !is_note && !text.empty()) kept += line + "\n";
        in_section = in_section && text != "}";
    }
    return kept;
}

// The program also holds a copy of the device code, with its lines, which nothing reads.
std::string stripped(const fs::path& guest, const Compiler& compiler) {
    const BuildDir build_dir(compiler.toolchain(), {}, Trust::Trusted);
    const auto objcopy = [&](const Arguments& arguments) {
        const ToolResult result = build_dir.run(compiler.toolchain().objcopy, arguments);
        if (!result.succeeded) throw Error("objcopy cannot strip the reference kernel:\n" + result.log);
    };
    copy_to(guest, build_dir.path("guest"));
    objcopy({"--strip-all", "--dump-section", ".nv_fatbin=fatbin", "guest"});
    if (fs::exists(build_dir.path("fatbin"))) {
        build_dir.write("fatbin", std::string(fs::file_size(build_dir.path("fatbin")), '\0'));
        objcopy({"--update-section", ".nv_fatbin=fatbin", "guest"});
    }
    return read_file(build_dir.path("guest"));
}

// Throws why it cannot be used.
Program unpack_reference(const Exercise& exercise, const GpuInfo& gpu, const Compiler& compiler) {
    const Field about = read_yaml(exercise.folder / kAboutFile);
    if (about.at("format").number() != 1) throw Error("it was written by a newer cugrade");
    if (about.at("processor").text() != processor())
        throw Error(fmt::format("it is for {}, and this is {}", about.at("processor").text(), processor()));
    if (about.at("runtime").text() != shipped_digest("runtime/guest"))
        throw Error("it is for another release of cugrade");
    const std::string host = read_file(exercise.folder / kHostFile);
    const std::string device = read_file(exercise.folder / kDeviceFile);
    const std::string digest = fingerprint({host, device});
    if (digest != about.at("digest").text()) throw Error("its files have been changed");
    // The copy can be executed, whatever a download or a mount has done to the original.
    const fs::path entry = cached("reference", digest, [&](const fs::path& draft) {
        write_file(draft / "guest", host);
        fs::permissions(draft / "guest", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                        fs::perm_options::add);
        write_file(draft / "module.ptx", device);
    });
    Program program{.guest = entry / "guest", .ptx = entry / "module.ptx", .main_source = "of this handout"};
    const std::string made_by = about.at("nvcc").text();
    if (cuda_number(compiler.toolchain().version) >= cuda_number(made_by)) {
        program.cubin = compiler.assemble(program.ptx, gpu.compute_capability);
    } else if (gpu.driver_version < cuda_number(made_by)) {
        throw Error(fmt::format("it needs a toolkit or a driver for CUDA {}", made_by));
    }
    return program;
}

}  // namespace

std::map<fs::path, std::string> ship_reference(const Exercise& exercise, const Spec& spec, const Compiler& compiler) {
    const Compiled compiled = compiler.compile(submission_of(exercise, spec, exercise.reference()));
    if (compiled.modules.empty()) {
        throw CourseError(fmt::format("the reference kernel {} does not compile: {}", exercise.reference().string(),
                                      compiled.findings.at(0).message));
    }
    const std::string host = stripped(compiled.modules[0].guest, compiler);
    const std::string device = without_lines(read_file(compiled.modules[0].ptx));
    const std::string about =
        fmt::format("format: 1\nprocessor: {}\nnvcc: '{}'\nruntime: '{}'\ndigest: '{}'\n", processor(),
                    compiler.toolchain().version, shipped_digest("runtime/guest"), fingerprint({host, device}));
    return {{kAboutFile, about}, {kHostFile, host}, {kDeviceFile, device}};
}

ShippedReference load_shipped_reference(const Exercise& exercise, const GpuInfo& gpu, const Compiler& compiler) {
    if (!fs::exists(exercise.folder / kAboutFile))
        return {.problem = "this copy of the course has no reference kernel"};
    try {
        return {{unpack_reference(exercise, gpu, compiler)}};
    } catch (const Error& error) {
        return {.problem = std::string("the handout's reference kernel cannot be used here: ") + error.what()};
    }
}

std::string shipped_reference_stamp(const Exercise& exercise) {
    std::string stamp;
    for (const char* file : {kAboutFile, kHostFile, kDeviceFile}) stamp += file_stamp(exercise.folder / file);
    return stamp;
}

}  // namespace cugrade
