#include "grader/student/commands.hpp"

#include <fmt/core.h>

#include "grader/student/student_state.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/clangd.hpp"

namespace cugrade {
namespace {

// The first line holds a digest of the rest, which shows whether the user has changed the file.
std::string signed_settings(std::string_view body) {
    return fmt::format("# Written by cugrade (format 1, {}). Change anything, and it leaves this file alone.\n{}",
                       sha256(body).substr(0, 12), body);
}

bool is_users_own(const fs::path& file) {
    if (!fs::exists(fs::symlink_status(file))) return false;
    if (!fs::is_regular_file(fs::symlink_status(file))) return true;
    const std::string text = read_file(file);
    return text != signed_settings(after(text, "\n"));
}

// An editor reads everything again when a file's time changes.
void write_if_changed(const fs::path& file, std::string_view text) {
    if (!fs::exists(file) || read_file(file) != text) write_file(file, text);
}

}  // namespace

EditorSupport set_up_clangd(const Course& course, const Toolchain& toolchain) {
    const fs::path folder = StudentState(course).subfolder("clangd");
    const fs::path prelude = fs::canonical(folder) / "prelude.h";
    write_if_changed(prelude, clangd_prelude());
    std::string body = "If:\n  PathMatch: '.*\\.cuh?'\nCompileFlags:\n  CompilationDatabase: None\n  Add:\n";
    for (const std::string& option : clangd_options(toolchain, prelude))
        body += fmt::format("    - '{}'\n", replace_all(option, "'", "''"));

    EditorSupport support{(course.root() / ".clangd").lexically_normal()};
    for (const fs::path& file : {support.settings.parent_path() / "compile_flags.txt", support.settings}) {
        if (is_users_own(file)) support.users_file = file;
    }
    if (!support.users_file.empty()) support.settings = folder / "clangd.yaml";
    write_if_changed(support.settings, signed_settings(body));
    return support;
}

}  // namespace cugrade
