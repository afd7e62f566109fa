// Root and an ordinary user get different layers, so root runs the whole suite once more as nobody.
#include "tests/sandbox/probing.hpp"

namespace cugrade {
namespace {

TEST_CASE("the suite also passes as an ordinary user") {
    if (::geteuid() != 0) skip_test("only root can test the sandbox both as root and as an ordinary user");
    // The build folder may be closed to that user.
    const ScopedVariable place("TMPDIR", "/tmp");
    const ScratchFolder copy;
    const fs::path suite = copy.path() / "suite";
    fs::copy(fs::read_symlink("/proc/self/exe"), suite);
    fs::copy(probe_path(), copy.path());
    fs::copy(probe_path().parent_path() / "libmock-system.so", copy.path());
    fs::copy(support_folder() / "cugrade-confine", copy.path());
    constexpr fs::perms kOpen = fs::perms::others_read | fs::perms::others_exec;
    fs::permissions(copy.path(), kOpen, fs::perm_options::add);
    for (const auto& file : fs::directory_iterator(copy.path())) fs::permissions(file, kOpen, fs::perm_options::add);

    Command command = probe_command({"as-nobody", suite, "--test-case-exclude=the suite also passes*"}, std::nullopt);
    command.folder = copy.path();
    const Captured run = capture(command);
    constexpr int kLoaderFailed = 127;
    if (run.output == "failed" || run.status.code == kLoaderFailed)
        skip_test("the user nobody cannot run the sandbox's tests here. " + run.errors);
    if (run.status.code == kSuiteSkipped)
        skip_test("some of the sandbox's tests, for an ordinary user:\n" + run.output);
    CHECK_MESSAGE(run.status.succeeded(), run.output, run.errors);
}

}  // namespace
}  // namespace cugrade
