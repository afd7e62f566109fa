// Watches what a program prints while it still runs.
#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <array>
#include <cstdlib>

#include "harness/base/descriptor.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {

// A pipe or a pseudo-terminal, from the side that reads.
class Screen {
public:
    static Screen pipe() {
        std::array<int, 2> ends{};
        REQUIRE(::pipe2(ends.data(), O_CLOEXEC) == 0);
        return {Descriptor(ends[0]), Descriptor(ends[1])};
    }

    static Screen terminal(unsigned short columns = 80) {
        Descriptor ours(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
        REQUIRE((ours && ::grantpt(ours.get()) == 0 && ::unlockpt(ours.get()) == 0));
        const winsize size{.ws_row = 24, .ws_col = columns};
        ::ioctl(ours.get(), TIOCSWINSZ, &size);
        Descriptor theirs(::open(::ptsname(ours.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
        return {std::move(ours), std::move(theirs)};
    }

    int input() const { return theirs_.get(); }

    // All that came since the last call, up to and including `words`. Throws after a long silence.
    std::string until(const std::string& words) {
        constexpr int kSilenceMs = 300'000;
        while (!contains(unread_, words)) {
            pollfd ready{ours_.get(), POLLIN, 0};
            std::array<char, 4096> chunk{};
            const ssize_t size =
                ::poll(&ready, 1, kSilenceMs) > 0 ? ::read(ours_.get(), chunk.data(), chunk.size()) : 0;
            if (size <= 0) throw std::runtime_error("`" + words + "` never came, only:\n" + unread_);
            unread_.append(chunk.data(), size);
        }
        std::string text = unread_.substr(0, unread_.find(words) + words.size());
        unread_.erase(0, text.size());
        return text;
    }

private:
    Screen(Descriptor ours, Descriptor theirs) : ours_(std::move(ours)), theirs_(std::move(theirs)) {}

    Descriptor ours_;
    Descriptor theirs_;
    std::string unread_;
};

inline Command shown_on(const Screen& screen, Command command) {
    command.descriptors = {{1, screen.input()}, {2, screen.input()}};
    return command;
}

}  // namespace cugrade
