// write_file replaces files, but writes into streams.
#include <fcntl.h>
#include <sys/stat.h>

#include "harness/sandbox/layers.hpp"
#include "tests/sandbox/probing.hpp"

namespace cugrade {
namespace {

TEST_CASE("a pipe is written to, not replaced") {
    const ScratchFolder scratch;
    const fs::path name = scratch.path() / "pipe";
    REQUIRE(::mkfifo(name.c_str(), S_IRWXU) == 0);
    const Descriptor reader(::open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    write_file(name, "text");
    std::string received(4, ' ');
    CHECK(::read(reader.get(), received.data(), received.size()) == 4);
    CHECK(received == "text");
    CHECK(fs::is_fifo(name));
}

TEST_CASE("a link to standard output adds to it, even if that is a file, but any other link is replaced") {
    const ScratchFolder scratch;
    const fs::path log = scratch.path() / "log";
    const fs::path link = scratch.path() / "link";
    write_file(log, "first ");
    fs::create_symlink(log, link);
    CHECK(succeeds_in_child([&] {
        ::dup2(::open(log.c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
        write_file(link, "second");
        return fs::is_symlink(link);
    }));
    write_file(link, "third");
    CHECK(read_file(log) == "first second");
    CHECK(read_file(link) == "third");
}

}  // namespace
}  // namespace cugrade
