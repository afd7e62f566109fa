#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/compiler.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {

// Sets an environment variable until the end of the scope.
class ProcessOptions {
public:
    ProcessOptions(const char* name, const std::string& value) : name_(name) {
        if (const char* old = std::getenv(name)) old_ = old;
        ::setenv(name, value.c_str(), 1);
    }
    ProcessOptions(const ProcessOptions&) = delete;
    ProcessOptions& operator=(const ProcessOptions&) = delete;
    ~ProcessOptions() { old_ ? ::setenv(name_, old_->c_str(), 1) : ::unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> old_;
};

// A folder for the test's files, and a cache that starts empty on each run, so that the compiler really runs.
// Both have names that a shell would mangle.
struct Desk {
    static fs::path suite_cache() {
        static const ScratchFolder parent;
        return parent.path() / "the \"$cache\"";
    }

    fs::path write(const fs::path& name, std::string_view text) const {
        write_file(folder / name, text);
        return folder / name;
    }

    fs::path write_script(const fs::path& name, const std::string& commands) const {
        fs::path script = write(name, "#!/bin/sh\n" + commands + "\n");
        fs::permissions(script, fs::perms::owner_exec | fs::perms::others_exec, fs::perm_options::add);
        return script;
    }

    ScratchFolder scratch;
    fs::path folder = scratch.path() / "Zoë's \"$HOME\" work";
    ProcessOptions cache{"CUGRADE_CACHE", suite_cache()};
};

inline std::vector<Parameter> copy_parameters() {
    return {{"in", ElementType::Float, Role::Input},
            {"out", ElementType::Int8, Role::Output},
            {"n", ElementType::Int64, Role::Scalar}};
}

constexpr const char* kCopySignature = "extern \"C\" void solve(const float* in, int8_t* out, long long n)";

// The text of the Error that the action throws; empty if it throws none.
template <class Action>
std::string error_from(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

inline Finding only_finding(const Compiled& compiled) {
    CHECK(compiled.modules.empty());
    REQUIRE(compiled.findings.size() == 1);
    CHECK_MESSAGE(!contains(compiled.findings[0].message, "cugrade_"), compiled.findings[0].message);
    return compiled.findings[0];
}

inline void require_success(const Compiled& compiled) {
    const std::string why = compiled.findings.empty() ? "" : compiled.findings[0].message;
    REQUIRE_MESSAGE(!compiled.modules.empty(), why);
}

}  // namespace cugrade

#define CHECK_HAS(text, part)                          \
    do {                                               \
        const std::string whole = (text);              \
        CHECK_MESSAGE(contains(whole, (part)), whole); \
    } while (false)
