// What the sandbox's tests share.
#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "harness/sandbox/process.hpp"
#include "harness/sandbox/scratch.hpp"
#include "tests/support/skip.hpp"

namespace cugrade {

using Words = std::vector<std::string>;

inline fs::path probe_path() { return fs::read_symlink("/proc/self/exe").parent_path() / "sandbox-probe"; }

inline Command probe_command(Words words, const std::optional<Confinement>& confinement) {
    words.insert(words.begin(), probe_path());
    return {.arguments = words, .confinement = confinement};
}

// What the probe prints, with a trapped call by name.
inline std::string outcome(const Command& command) {
    const Captured captured = capture(command, 60);
    const std::string trapped = "trapped ";
    if (!captured.output.starts_with(trapped)) return captured.output;
    return trapped + system_call_name(std::stoi(captured.output.substr(trapped.size())));
}

inline std::string probe(const Words& words, const std::optional<Confinement>& confinement = std::nullopt) {
    return outcome(probe_command(words, confinement));
}

inline bool has_layer(Profile profile, const std::string& layer) {
    const Words layers = confinement_layers(profile);
    return std::find(layers.begin(), layers.end(), layer) != layers.end();
}

inline std::string lacks_layer(const std::string& layer) {
    return "this system lacks the sandbox's layer `" + layer + "`";
}

inline void need_layer(Profile profile, const std::string& layer) {
    if (!has_layer(profile, layer)) skip_test(lacks_layer(layer));
}

// Sets an environment variable for a scope.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value) : name_(name) {
        if (const char* before = std::getenv(name)) before_ = before;
        ::setenv(name, value.c_str(), 1);
    }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable() { before_ ? ::setenv(name_, before_->c_str(), 1) : ::unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> before_;
};

// The ways to confine a compiler, and what forces each.
struct Fallback {
    std::string layer;
    std::string without;
};

inline std::vector<Fallback> fallbacks() {
    std::vector<Fallback> all = {{"landlock", ""}, {"bubblewrap", "landlock,user"}};
    // These two run the compiler as another user, which only root can do.
    if (::geteuid() == 0) all.insert(all.end(), {{"mounts", "landlock"}, {"user", "landlock,mounts"}});
    return all;
}

template <typename Test>
void under_each_fallback(const Test& test) {
    for (const Fallback& fallback : fallbacks()) {
        INFO("under ", fallback.layer);
        const ScopedVariable without("CUGRADE_WITHOUT", fallback.without);
        if (has_layer(Profile::Compiler, fallback.layer)) {
            test(fallback.layer);
        } else {
            skip_part(lacks_layer(fallback.layer));
        }
    }
}

}  // namespace cugrade
