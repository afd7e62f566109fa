// How the end of host code is put into words.
#include "harness/runtime/calls/abnormal_exit.hpp"

#include <doctest/doctest.h>

#include <cerrno>
#include <csignal>

namespace cugrade::test {
namespace {

Finding finding_for(const ExitStatus& status, const std::optional<protocol::Request>& signal_report = std::nullopt) {
    return explain_abnormal_exit(status, signal_report, AddressSpace(protocol::kHostBase - protocol::kDeviceBase));
}

Finding finding_for_report(int signal, uint64_t address, uint64_t error) {
    return finding_for(
        {.signal = signal},
        protocol::Request{
            protocol::Call::FatalSignal, 0, {static_cast<uint64_t>(signal), address, 0, error}, 0, {7, 9}});
}

}  // namespace

TEST_CASE("a signal is explained, whether or not the guest could send word of it") {
    const std::pair<int, const char*> signals[] = {{SIGFPE, "divided an integer by zero"},
                                                   {SIGABRT, "a failed assert"},
                                                   {SIGILL, "without returning its value"},
                                                   {SIGPIPE, "signal 13 (Broken pipe)"}};
    for (const auto& signal : signals) {
        for (const Finding& finding : {finding_for({.signal = signal.first}), finding_for_report(signal.first, 0, 0)}) {
            CHECK_MESSAGE(finding.message.find(signal.second) != std::string::npos, finding.message);
            CHECK(finding.kind == Kind::Crash);
            CHECK(!finding.may_be_chance);
        }
    }
    CHECK(finding_for_report(SIGFPE, 0, 0).host_frames == std::vector<uint64_t>{7, 9});
    CHECK(finding_for({.signal = SIGSYS}).kind == Kind::Forbidden);
}

TEST_CASE("a signal from outside may be chance, but not one for passing a limit") {
    CHECK(finding_for({.signal = SIGKILL}).may_be_chance);
    CHECK(!finding_for_report(SIGKILL, 0, 0).may_be_chance);
    CHECK(finding_for_report(SIGABRT, 0, EAGAIN).may_be_chance);
    for (const Exceeded exceeded : {Exceeded::Memory, Exceeded::Threads}) {
        const Finding finding = finding_for({.signal = SIGKILL, .exceeded = exceeded});
        CHECK(finding.kind == Kind::Limit);
        CHECK(!finding.may_be_chance);
    }
}

TEST_CASE("a failed allocation is blamed only for a crash that it could cause") {
    CHECK(finding_for_report(SIGABRT, 0, ENOMEM).kind == Kind::Limit);
    CHECK(finding_for_report(SIGSEGV, 8, ENOMEM).kind == Kind::Limit);
    CHECK(finding_for_report(SIGFPE, 0, ENOMEM).kind == Kind::Crash);
    CHECK(finding_for_report(SIGSEGV, protocol::kDeviceBase, ENOMEM).kind == Kind::Crash);
}

}  // namespace cugrade::test
