#include "harness/compile/toolchain.hpp"

#include "tests/compile/fixture.hpp"

namespace cugrade {
namespace {

// A toolkit whose nvcc answers the questions about itself, and otherwise runs `commands`.
fs::path fake_nvcc(const Desk& desk, const std::string& version, const std::string& commands) {
    desk.write("cuda/bin/nvcc.profile", "");
    desk.write_script("cuda/bin/ptxas", "");
    return desk.write_script("cuda/bin/nvcc", "case $1 in --version) echo 'release 0.0, V" + version +
                                                  "'; echo asked >> \"$0.log\"; exit;;\n"
                                                  "--list-gpu-arch) echo compute_75; exit;; esac\n" +
                                                  commands);
}

Compiled compile_something(const Desk& desk, const CompileLimits& limits = {}) {
    return Compiler(limits).compile(Submission{desk.write("k.cu", "void solve() {}"), {}});
}

}  // namespace

TEST_CASE_FIXTURE(Desk, "an nvcc that is absent or too old is an error with the remedy") {
    const ProcessOptions nvcc("CUGRADE_NVCC", folder / "cuda/bin/nvcc");
    CHECK_HAS(error_from(find_toolchain), "CUGRADE_NVCC is ");
    fake_nvcc(*this, "11.8.89", "");
    CHECK_HAS(error_from(find_toolchain), "is nvcc 11.8.89, and cugrade needs 12 or later");
}

TEST_CASE_FIXTURE(Desk, "nvcc is asked for its version once, and again when it changes") {
    const ProcessOptions nvcc("CUGRADE_NVCC", fake_nvcc(*this, "12.4.1", ""));
    const Toolchain first = find_toolchain();
    CHECK(first.major == 12);
    CHECK(find_toolchain().identity == first.identity);
    CHECK(read_file(folder / "cuda/bin/nvcc.log") == "asked\n");
    fake_nvcc(*this, "13.1.115", "");
    CHECK(find_toolchain().version == "13.1.115");
    CHECK(find_toolchain().identity != first.identity);
}

TEST_CASE_FIXTURE(Desk, "links and wrapper scripts lead to the real nvcc") {
    const fs::path real = find_toolchain().nvcc;
    const ProcessOptions target("REAL_NVCC", real);
    const fs::path wrapper = write_script("wrapper/nvcc", R"(exec "$REAL_NVCC" "$@")");
    fs::create_symlink(real, folder / "nvcc");
    for (const fs::path& found : {wrapper, folder / "nvcc"}) {
        const ProcessOptions nvcc("CUGRADE_NVCC", found);
        CHECK(find_toolchain().nvcc == real);
    }
}

TEST_CASE_FIXTURE(Desk, "architectures are checked against the toolkit's") {
    const Toolchain toolchain = find_toolchain();
    CHECK(architecture_number(toolchain, "sm_80") == "80");
    CHECK(architecture_number(toolchain, "compute_90a") == "90a");
    for (const char* wrong : {"sm_30", "sm_75a", "75", "sm_80 -G", ""}) {
        CHECK_HAS(error_from([&] { architecture_number(toolchain, wrong); }), "Write compute_NN or sm_NN");
    }
}

TEST_CASE_FIXTURE(Desk, "a broken toolchain is never the student's fault, and is not remembered") {
    const ProcessOptions nvcc("CUGRADE_NVCC", folder / "cuda/bin/nvcc");
    const std::vector<std::pair<std::string, std::string>> failures = {
        {"echo 'host_config.h:9:2: error: #error -- unsupported GNU version!' >&2; exit 1", "NVCC_CCBIN"},
        {"echo 'cc1plus: fatal error: closing k.ii: No space left on device' >&2; exit 1", "out of disk space"},
        {"echo 'cugrade_src/kernel.cu:1:1: error: a.h: Input/output error' >&2; exit 1", "a fault of this machine"},
        {"echo 'cugrade_src/kernel.cu:1:1: fatal error: any other cause' >&2; exit 1", "even a trivial program"},
        {"echo 'ptxas fatal   : Unsupported .version 9.0' >&2; exit 1", "even a trivial program"},
        {"echo 'cc1plus: out of memory allocating 9 bytes' >&2; exit 1", "even a trivial program"},
        {"kill -XFSZ $$", "even a trivial program"},
        {"grep -q cub/cub.cuh good.cu || [ -e cugrade_caller.cu ] || exit 0\n"
         "echo 'cugrade_src/kernel.cu:1:1: fatal error: cub/block.cuh: No such file or directory' >&2; exit 1",
         "reinstall the toolkit"},
        {"echo Killed >&2; exit 137", "was killed"}};
    for (const auto& failure : failures) {
        fake_nvcc(*this, "12.4.1", failure.first);
        CHECK_HAS(error_from([&] { compile_something(*this); }), failure.second);
        CHECK_HAS(error_from([&] { compile_something(*this); }), failure.second);
    }
}

TEST_CASE_FIXTURE(Desk, "a failure that is not plainly about the code must come twice") {
    const ProcessOptions nvcc("CUGRADE_NVCC", fake_nvcc(*this, "12.4.1", R"(
[ -e tried ] || { touch tried; echo 'cicc: error: a passing fault' >&2; exit 1; }
echo 'cugrade_src/kernel.cu(1): error: a real mistake' >&2; exit 1)"));
    CHECK_HAS(only_finding(compile_something(*this)).message, "a real mistake");
}

TEST_CASE_FIXTURE(Desk, "nvcc's flags in the environment do not reach its remembered answers") {
    const ProcessOptions own_cache("CUGRADE_CACHE", folder);
    const ProcessOptions flags("NVCC_PREPEND_FLAGS", "--wrong");
    CHECK(architecture_number(find_toolchain(), "sm_80") == "80");
}

TEST_CASE_FIXTURE(Desk, "past a limit there is a finding that states it") {
    const ProcessOptions nvcc("CUGRADE_NVCC", fake_nvcc(*this, "12.4.1", "[ -e good.cu ] || sleep 600"));
    const Finding slow = only_finding(compile_something(*this, {.seconds = 0.1}));
    CHECK(slow.kind == Kind::Limit);
    CHECK_HAS(slow.message, "limit of 0.1 s");
    CHECK_HAS(only_finding(compile_something(*this, {.source_bytes = 10})).message, "the limit is 10 bytes");
}

}  // namespace cugrade
