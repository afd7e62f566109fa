// Starting, waiting and cleaning up, whatever the confinement.
#include <poll.h>
#include <sys/wait.h>

#include <csignal>
#include <future>

#include "harness/base/error.hpp"
#include "harness/base/pipe.hpp"
#include "tests/sandbox/probing.hpp"

namespace cugrade {
namespace {

Command shell(const std::string& script) { return {.arguments = {"/bin/sh", "-c", script}}; }

std::string start_error(const Command& command) {
    try {
        capture(command);
    } catch (const Error& error) {
        return error.what();
    }
    return "it started";
}

// A pipe that every process under test holds open, so that its end shows that they have all gone.
struct LivenessPipe : Pipe {
    std::string next(int budget_ms = 30'000) const {
        pollfd event{source.get(), POLLIN, 0};
        if (::poll(&event, 1, budget_ms) != 1) return "(still held)";
        std::array<char, 4096> text{};
        return ::read(source.get(), text.data(), text.size() - 1) > 0 ? text.data() : "(closed)";
    }
};

Command family(const LivenessPipe& liveness, const std::optional<Confinement>& confinement) {
    Command command = shell("(setsid sh -c 'sleep 60 & echo ready; wait' &); sleep 60");
    command.descriptors[1] = liveness.sink.get();
    command.confinement = confinement;
    return command;
}

bool disappears(const fs::path& path) {
    for (int attempt = 0; attempt < 3000 && fs::exists(path); ++attempt) ::usleep(10'000);
    return !fs::exists(path);
}

TEST_CASE("capture gives both streams and the status") {
    const Captured captured = capture(shell("echo out; echo err >&2; exit 7"));
    CHECK(captured.output == "out\n");
    CHECK(captured.errors == "err\n");
    CHECK(captured.status.code == 7);
    CHECK_FALSE(captured.timed_out);
    CHECK(capture(shell("kill -TERM $$")).status.signal == SIGTERM);
}

TEST_CASE("capture cuts long output and ends a program that runs too long") {
    const Captured flood = capture(shell("head -c 1000000 /dev/zero"), 60, 1000);
    CHECK(flood.output.size() == 1000);
    CHECK(flood.status.succeeded());
    const Captured slow = capture(shell("exec >&- 2>&-; sleep 60"), 0.05);
    CHECK(slow.timed_out);
    CHECK(slow.status.signal == SIGKILL);
}

TEST_CASE("a program gets its folder, environment and descriptors, and no others") {
    const ScratchFolder scratch;
    const ScopedVariable own("CUGRADE_TEST_SECRET", "secret");
    Command command = shell("echo $PWD $GIVEN $CUGRADE_TEST_SECRET; cat");
    command.folder = scratch.path();
    CHECK(capture(command).output == scratch.path().string() + " secret\n");
    command.environment = Words{"GIVEN=given"};
    CHECK(capture(command).output == scratch.path().string() + " given\n");

    const Descriptor inherited(::dup(STDERR_FILENO));
    CHECK(probe({"has-descriptor", std::to_string(inherited.get())}) == "failed");
    for (const int number : {3, 4, 5, 6, 7, 8, 9}) {
        Command asking = probe_command({"has-descriptor", std::to_string(number)}, std::nullopt);
        asking.descriptors[5] = inherited.get();
        CHECK(outcome(asking) == (number == 5 ? "done" : "failed"));
    }
}

TEST_CASE("a failure to start is an Error that names the cause") {
    CHECK(start_error({.arguments = {"/no/such"}}) == "cannot run /no/such: No such file or directory");
    CHECK(start_error({.arguments = {"/bin/sh"}, .folder = "/no/such"}).starts_with("cannot enter /no/such"));
    CHECK(start_error({.arguments = {"/no/such"}, .confinement = Confinement{}}).starts_with("cannot run /no/such"));
    CHECK(start_error({}) == "cannot run a command that names no program.");
    under_each_fallback([](const std::string&) {
        const Confinement compiler{.profile = Profile::Compiler};
        CHECK(start_error({.arguments = {"/no/such"}, .confinement = compiler}).starts_with("cannot run /no/such"));
        const ScratchFolder closed;
        fs::copy(probe_path(), closed.path() / "probe");
        CHECK(start_error({.arguments = {closed.path() / "probe"}, .confinement = compiler}).starts_with("cannot run"));
    });
    const ScopedVariable misspelt("CUGRADE_WITHOUT", "landlok");
    CHECK(start_error(probe_command({"sleep"}, Confinement{})).starts_with("CUGRADE_WITHOUT names 'landlok'"));
}

TEST_CASE("processes outlive the threads that started them") {
    std::vector<std::future<std::unique_ptr<Process>>> starting(8);
    for (auto& start : starting) {
        start = std::async(std::launch::async,
                           [] { return std::make_unique<Process>(probe_command({"sleep"}, Confinement{})); });
    }
    for (auto& start : starting) {
        const std::unique_ptr<Process> process = start.get();
        CHECK_FALSE(process->try_wait());
        ::kill(process->id(), SIGTERM);
        CHECK(process->wait().signal == SIGTERM);
        CHECK(process->kill().signal == SIGTERM);
    }
}

TEST_CASE("destroying a Process ends all that it started") {
    const auto test = [](const std::optional<Confinement>& confinement) {
        LivenessPipe liveness;
        {
            const Process process(family(liveness, confinement));
            liveness.sink.reset();
            REQUIRE(liveness.next() == "ready\n");
        }
        CHECK(liveness.next(0) == "(closed)");
    };
    test(std::nullopt);
    under_each_fallback([&](const std::string&) { test(Confinement{.profile = Profile::Compiler}); });
}

TEST_CASE("no process and no scratch folder outlives a signal to cugrade's group") {
    for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
        CAPTURE(signal);
        const ScratchFolder temporary;
        const ScopedVariable place("TMPDIR", temporary.path());
        LivenessPipe liveness;
        const pid_t cugrade = ::fork();
        REQUIRE(cugrade >= 0);
        if (cugrade == 0) {
            ::setpgid(0, 0);
            (void)std::signal(signal, SIG_DFL);
            const ScratchFolder scratch;
            write_file(scratch.path() / "folder/file", "text");
            Command sleeping = probe_command({"sleep"}, Confinement{});
            sleeping.descriptors[1] = liveness.sink.get();
            const Process guest(sleeping);
            Process(family(liveness, Confinement{.profile = Profile::Compiler})).wait();
            ::_exit(0);
        }
        liveness.sink.reset();
        CHECK(liveness.next() == "ready\n");
        const fs::path scratch = fs::directory_iterator(temporary.path())->path();
        ::kill(-cugrade, signal);
        ::waitpid(cugrade, nullptr, 0);
        CHECK(liveness.next() == "(closed)");
        CHECK(disappears(scratch));
    }
}

TEST_CASE("a guest dies with its supervisor") {
    LivenessPipe liveness;
    Command sleeping = probe_command({"sleep"}, Confinement{});
    sleeping.descriptors[1] = liveness.sink.get();
    Process guest(sleeping);
    liveness.sink.reset();
    const std::string status = read_file("/proc/" + std::to_string(guest.id()) + "/status");
    const pid_t supervisor = std::stoi(status.substr(status.find("PPid:") + 5));
    REQUIRE(supervisor > 1);
    ::kill(supervisor, SIGKILL);
    CHECK(liveness.next() == "(closed)");
    CHECK_THROWS_AS(guest.wait(), Error);
}

TEST_CASE("a scratch folder is private, and goes with all that it holds") {
    fs::path path;
    {
        const ScratchFolder scratch;
        path = scratch.path();
        CHECK(fs::status(path).permissions() == fs::perms::owner_all);
        write_file(path / "closed/file", "text");
        fs::permissions(path / "closed", fs::perms::none);
    }
    CHECK_FALSE(fs::exists(path));
}

TEST_CASE("a new scratch folder sweeps away abandoned ones, and only those") {
    const ScratchFolder temporary;
    const ScopedVariable place("TMPDIR", temporary.path());
    const ScratchFolder in_use;
    const fs::path abandoned = temporary.path() / (std::string(kScratchPrefix) + "abcdef");
    write_file(abandoned / "file", "text");
    write_file(temporary.path() / "other/file", "text");
    const ScratchFolder next;
    CHECK_FALSE(fs::exists(abandoned));
    CHECK(fs::exists(in_use.path()));
    CHECK(fs::exists(temporary.path() / "other/file"));
}

}  // namespace
}  // namespace cugrade
