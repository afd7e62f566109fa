// How the end of host code is put into words.
#include "harness/runtime/calls/death.hpp"

#include <doctest/doctest.h>

#include <cerrno>
#include <csignal>

namespace cugrade::test {
namespace {

Finding death_of(const ExitStatus& status, const std::optional<protocol::Request>& last_words = std::nullopt) {
    return explain_death(status, last_words, AddressSpace(protocol::kHostBase - protocol::kDeviceBase));
}

Finding death_after_words(int signal, uint64_t address, uint64_t error) {
    return death_of(
        {.signal = signal},
        protocol::Request{protocol::Call::Dying, 0, {static_cast<uint64_t>(signal), address, 0, error}, {7, 9}});
}

}  // namespace

TEST_CASE("a signal is explained, whether or not the guest could send word of it") {
    const std::pair<int, const char*> deaths[] = {{SIGFPE, "divided an integer by zero"},
                                                  {SIGABRT, "a failed assert"},
                                                  {SIGILL, "without returning its value"},
                                                  {SIGPIPE, "signal 13 (Broken pipe)"}};
    for (const auto& death : deaths) {
        for (const Finding& finding : {death_of({.signal = death.first}), death_after_words(death.first, 0, 0)}) {
            CHECK_MESSAGE(finding.message.find(death.second) != std::string::npos, finding.message);
            CHECK(finding.kind == Kind::Crash);
            CHECK(!finding.may_be_chance);
        }
    }
    CHECK(death_after_words(SIGFPE, 0, 0).host_frames == std::vector<uint64_t>{7, 9});
    CHECK(death_of({.signal = SIGSYS}).kind == Kind::Forbidden);
}

TEST_CASE("a signal from outside may be chance, but not one for passing a limit") {
    CHECK(death_of({.signal = SIGKILL}).may_be_chance);
    CHECK(!death_after_words(SIGKILL, 0, 0).may_be_chance);
    CHECK(death_after_words(SIGABRT, 0, EAGAIN).may_be_chance);
    for (const Exceeded exceeded : {Exceeded::Memory, Exceeded::Threads}) {
        const Finding finding = death_of({.signal = SIGKILL, .exceeded = exceeded});
        CHECK(finding.kind == Kind::Limit);
        CHECK(!finding.may_be_chance);
    }
}

TEST_CASE("a failed allocation is blamed only for a death that it could cause") {
    CHECK(death_after_words(SIGABRT, 0, ENOMEM).kind == Kind::Limit);
    CHECK(death_after_words(SIGSEGV, 8, ENOMEM).kind == Kind::Limit);
    CHECK(death_after_words(SIGFPE, 0, ENOMEM).kind == Kind::Crash);
    CHECK(death_after_words(SIGSEGV, protocol::kDeviceBase, ENOMEM).kind == Kind::Crash);
}

}  // namespace cugrade::test
