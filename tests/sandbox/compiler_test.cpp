// The Compiler profile, under each of its layers in turn.
#include <csignal>

#include "harness/sandbox/layers.hpp"
#include "tests/sandbox/probing.hpp"

namespace cugrade {
namespace {

// A compiler's folders, and a neighbour's.
struct Site {
    ScratchFolder work;
    ScratchFolder headers;
    ScratchFolder neighbour;
    Confinement confinement{
        .profile = Profile::Compiler, .readable = {probe_path(), headers.path()}, .writable = {work.path()}};

    Site() {
        write_file(headers.path() / "answer.h", "#define ANSWER 42\n");
        write_file(neighbour.path() / "solution.h", "#define ANSWER 42\n");
    }
};

TEST_CASE("a compiler reaches the listed paths only") {
    under_each_fallback([](const std::string&) {
        const Site site;
        CHECK(probe({"read", site.headers.path() / "answer.h"}, site.confinement) == "done");
        CHECK(probe({"write", site.work.path() / "object"}, site.confinement) == "done");
        CHECK(read_file(site.work.path() / "object") == "text");
        CHECK(probe({"write", "/dev/null"}, site.confinement) == "done");

        CHECK(probe({"write", site.headers.path() / "answer.h"}, site.confinement) == "failed");
        CHECK(probe({"write", site.neighbour.path() / "new"}, site.confinement) == "failed");
        CHECK(probe({"read", site.neighbour.path() / "solution.h"}, site.confinement) == "failed");
        fs::create_symlink(site.neighbour.path() / "solution.h", site.work.path() / "link.h");
        CHECK(probe({"read", site.work.path() / "link.h"}, site.confinement) == "failed");

        const Descriptor open_file(::open((site.neighbour.path() / "solution.h").c_str(), O_RDONLY | O_CLOEXEC));
        const fs::path grader = "/proc/" + std::to_string(::getpid());
        for (const fs::path& path : {grader / "environ", grader / "fd" / std::to_string(open_file.get())}) {
            CHECK(probe({"read", path}) == "done");
            CHECK(probe({"read", path}, site.confinement) == "failed");
        }
    });
}

TEST_CASE("a file that every user may read is hidden, except by the separate user alone") {
    const ScopedVariable place("TMPDIR", "/tmp");
    under_each_fallback([](const std::string& layer) {
        const ScratchFolder course;
        const fs::path solution = course.path() / "solution.h";
        write_file(solution, "text");
        fs::permissions(solution, fs::perms::others_read, fs::perm_options::add);
        CHECK_FALSE(can_read({.profile = Profile::Compiler}, solution));
        fs::permissions(course.path(), fs::perms::others_exec, fs::perm_options::add);
        CHECK(can_read({.profile = Profile::Compiler}, solution) == (layer == "user"));
        CHECK(can_read({.profile = Profile::Compiler}, course.path()) == (layer == "user"));  // It cannot be listed.
    });
}

TEST_CASE("the places where a course is installed are not system folders") {
    for (const Grant& grant : compiler_grants({.readable = {"/usr", "/usr/local"}})) {
        for (const char* course : {"/usr/share/x", "/usr/local/share/x", "/usr/src/x", "/usr/local/src/x", "/etc/x"}) {
            CHECK_FALSE(is_within(course, grant.path));
        }
    }
}

TEST_CASE("a real toolchain works, in a folder inside a scratch folder") {
    under_each_fallback([](const std::string&) {
        Site site;
        const fs::path folder = site.work.path() / "inner";
        write_file(folder / "main.cpp", "#include <answer.h>\nint main() { return ANSWER; }\n");
        site.confinement.writable = {folder};
        const fs::path compiler = CUGRADE_HOST_COMPILER;
        if (!is_within(compiler, "/usr")) site.confinement.readable.push_back(compiler.parent_path().parent_path());
        const Captured built = capture({.arguments = {compiler, "-I" + site.headers.path().string(), "main.cpp"},
                                        .environment = Words{"PATH=/usr/bin:/bin", "TMPDIR=" + folder.string()},
                                        .folder = folder,
                                        .confinement = site.confinement});
        REQUIRE_MESSAGE(built.status.succeeded(), built.errors);
        CHECK(capture({.arguments = {folder / "a.out"}}).status.code == 42);
    });
}

TEST_CASE("a compiler may start processes, but not open sockets or signal the grader") {
    need_layer(Profile::Compiler, "seccomp");
    under_each_fallback([](const std::string&) {
        const Site site;
        const std::string grader = std::to_string(::getpid());
        CHECK(probe({"system"}, site.confinement) == "done");
        for (const Words& attempt : {Words{"socket"}, {"signal", grader}, {"signal-by-owner", grader}, {"unshare"}}) {
            CAPTURE(attempt[0]);
            CHECK(probe(attempt, site.confinement) == "failed");
        }
    });
}

TEST_CASE("a compiler's memory and files are limited") {
    under_each_fallback([](const std::string&) {
        Site site;
        site.confinement.memory_bytes = 64 << 20;
        site.confinement.file_bytes = 4096;
        CHECK(probe({"allocate", "32"}, site.confinement) == "done");
        CHECK(probe({"allocate", "128"}, site.confinement) == "failed");
        CHECK(probe({"lift-limit"}, site.confinement) == "failed");
        const Captured flood = capture({.arguments = {"/bin/sh", "-c", "exec head -c 100000 /dev/zero > big"},
                                        .folder = site.work.path(),
                                        .confinement = site.confinement});
        CHECK(flood.status.signal == SIGXFSZ);
        CHECK(fs::file_size(site.work.path() / "big") == 4096);
    });
}

TEST_CASE("with no layer a compiler still runs, and the list of layers says so") {
    const ScopedVariable without("CUGRADE_WITHOUT", "seccomp,landlock,user,bubblewrap");
    const Site site;
    CHECK(confinement_layers(Profile::Compiler).empty());
    CHECK(can_read({.profile = Profile::Compiler}, site.neighbour.path() / "solution.h"));
    CHECK(probe({"socket"}, site.confinement) == "done");
}

}  // namespace
}  // namespace cugrade
