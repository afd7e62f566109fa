// The profiles of a student's own code: Guest and Program.
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <csignal>
#include <cstring>

#include "harness/base/socket_pair.hpp"
#include "tests/sandbox/probing.hpp"

namespace cugrade {
namespace {

Confinement guest(Profile profile = Profile::Guest) { return {.profile = profile, .memory_bytes = 256 << 20}; }

std::string own_id() { return std::to_string(::getpid()); }

void send_descriptor(int channel, int descriptor, char byte) {
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    const cmsghdr header{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(control.data(), &header, sizeof header);
    std::memcpy(control.data() + CMSG_LEN(0), &descriptor, sizeof descriptor);
    const msghdr message{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    REQUIRE(::sendmsg(channel, &message, 0) == 1);
}

TEST_CASE("ordinary host code works under every choice of layers") {
    for (const std::string without : {"", "landlock", "seccomp", "seccomp,landlock"}) {
        for (const Profile profile : {Profile::Guest, Profile::Program}) {
            CAPTURE(without);
            const ScopedVariable variable("CUGRADE_WITHOUT", without);
            CHECK(probe({"ordinary-work"}, guest(profile)) == "done");
            CHECK(capture(probe_command({"abort"}, guest(profile))).status.signal == SIGABRT);
        }
    }
}

TEST_CASE("a guest shares memory with its parent") {
    Descriptor ours;
    const Descriptor theirs = make_socket_pair(ours);
    const Descriptor memory(::memfd_create("shared", MFD_CLOEXEC));
    REQUIRE(::ftruncate(memory.get(), 1 << 20) == 0);
    send_descriptor(ours.get(), memory.get(), 'x');
    Command command = probe_command({"share-memory"}, guest());
    command.descriptors[3] = theirs.get();
    CHECK(outcome(command) == "done");
    char byte = 0;
    CHECK(::pread(memory.get(), &byte, 1, 0) == 1);
    CHECK(byte == 'x');
}

TEST_CASE("seccomp alone traps what a guest may not do, and fails it for a program") {
    const ScopedVariable without("CUGRADE_WITHOUT", "landlock");
    need_layer(Profile::Guest, "seccomp");
    const std::vector<std::pair<Words, std::string>> attempts{
        {{"socket"}, "socket"},
        {{"fork"}, "clone"},
        {{"exec", probe_path(), "has-descriptor", "1"}, "execveat"},
        {{"signal", own_id()}, "kill"},
        {{"signal-by-owner", own_id()}, "fcntl"},
        {{"outlive"}, "prctl"},
        {{"lift-limit"}, "prlimit64"},
        {{"map-shared"}, "mmap"},
        {{"map-stack"}, "mmap"},
        {{"memory-file"}, "memfd_create"},
    };
    for (const auto& attempt : attempts) {
        CAPTURE(attempt.first[0]);
        CHECK(probe(attempt.first) == "done");
        CHECK(probe(attempt.first, guest()) == "trapped " + attempt.second);
        CHECK(probe(attempt.first, guest(Profile::Program)) == "failed");
    }
    CHECK(probe({"system"}, guest(Profile::Program)) == "failed");
    CHECK(probe({"read", probe_path()}, guest()) == "trapped openat");
    CHECK(probe({"stat", probe_path()}, guest()) == "failed");
}

TEST_CASE("a stat dressed up as fstat finds nothing, where the root can be changed") {
    need_layer(Profile::Guest, "seccomp");
    const std::string change_root = ::geteuid() == 0 ? "unshare --root=/ true" : "unshare -r --root=/ true";
    if (!capture({.arguments = {"/bin/sh", "-c", change_root}}).status.succeeded())
        skip_test("this system lets a test change no root folder");
    CHECK(probe({"stat-as-fstat", probe_path()}) == "done");
    CHECK(probe({"stat-as-fstat", probe_path()}, guest()) == "failed");
}

TEST_CASE("Landlock alone keeps a guest from files") {
    const ScopedVariable without("CUGRADE_WITHOUT", "seccomp");
    need_layer(Profile::Guest, "landlock");
    const ScratchFolder scratch;
    write_file(scratch.path() / "solution", "text");
    CHECK(probe({"read", scratch.path() / "solution"}, guest()) == "failed");
    CHECK(probe({"write", scratch.path() / "new"}, guest()) == "failed");
    CHECK_FALSE(fs::exists(scratch.path() / "new"));
    CHECK(probe({"system"}, guest()) == "failed");
}

TEST_CASE("with no layer a guest still runs, and the list of layers says so") {
    const ScopedVariable without("CUGRADE_WITHOUT", "seccomp, landlock");
    CHECK(confinement_layers(Profile::Guest).empty());
    CHECK(probe({"read", probe_path()}, guest()) == "done");
}

TEST_CASE("a guest's memory, threads and processor time are limited") {
    CHECK(probe({"allocate", "200"}, guest()) == "done");
    CHECK(probe({"allocate", "300"}, guest()) == "failed");
    const ExitStatus allocator = capture(probe_command({"fill-memory"}, Confinement{.memory_bytes = 32 << 20})).status;
    CHECK(allocator.exceeded == Exceeded::Memory);
    CHECK(allocator.signal == SIGKILL);
    const Command start_threads = probe_command({"start-threads", std::to_string(kMaxGuestThreads)}, Confinement{});
    const Captured threaded = capture(start_threads);
    // The system may have a lower limit of its own.
    CHECK((threaded.status.exceeded == Exceeded::Threads || threaded.output == "failed"));
    CHECK(capture(probe_command({"spin"}, Confinement{.cpu_seconds = 1})).status.signal == SIGXCPU);
}

TEST_CASE("under gVisor, programs start and their memory is still limited") {
    const ScopedVariable mock("LD_PRELOAD", probe_path().parent_path() / "libmock-system.so");
    const ScopedVariable system("MOCK_SYSTEM", "gvisor");
    CHECK(probe({"ordinary-work"}, guest()) == "done");
    for (const Profile profile : {Profile::Guest, Profile::Compiler}) {
        const Confinement small{.profile = profile, .readable = {probe_path()}, .memory_bytes = 32 << 20};
        CHECK(capture(probe_command({"fill-memory"}, small)).status.exceeded == Exceeded::Memory);
    }
}

TEST_CASE("a program uses the user's files and terminal") {
    const ScratchFolder scratch;
    Command files = probe_command({"use-files"}, guest(Profile::Program));
    files.folder = scratch.path();
    CHECK(outcome(files) == "done");
    CHECK(probe({"write", scratch.path() / "result"}, guest(Profile::Program)) == "done");
    CHECK(read_file(scratch.path() / "result") == "text");

    const Descriptor keyboard(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    REQUIRE(::unlockpt(keyboard.get()) == 0);
    const Descriptor terminal(::open(::ptsname(keyboard.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    REQUIRE(::write(keyboard.get(), "y\n", 2) == 2);
    Command asking = probe_command({"use-terminal"}, guest(Profile::Program));
    asking.descriptors[0] = terminal.get();
    CHECK(outcome(asking) == "done");

    // Only the foreground group may read a shell's terminal.
    const Process sleeping(probe_command({"sleep"}, guest(Profile::Program)));
    CHECK(::getpgid(sleeping.id()) == ::getpgrp());
    CHECK(fs::equivalent("/proc/" + std::to_string(sleeping.id()) + "/exe", probe_path()));
}

TEST_CASE("system calls have names") {
    CHECK(system_call_name(SYS_openat) == "openat");
    CHECK(system_call_name(99999) == "system call 99999");
}

}  // namespace
}  // namespace cugrade
