// cugrade-confine JOB CHANNEL: does one job for the Launcher at the other end of that socket. It starts with every
// signal blocked.
#include <fcntl.h>

#include <cstdio>
#include <cstdlib>

#include "harness/sandbox/layers.hpp"
#include "harness/sandbox/scratch.hpp"
#include "harness/sandbox/supervisor.hpp"

namespace cugrade {
namespace {

// cugrade may itself have inherited descriptors, and a library may have opened some carelessly.
void close_descriptors_above(int last) {
    std::vector<int> numbers;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
        numbers.push_back(std::stoi(entry.path().filename()));
    }
    for (const int number : numbers) {
        if (number > last) ::close(number);
    }
}

void run(int channel) { supervise(receive_command(channel), channel); }

void list_layers(int channel) { reply(channel, layer_names(choose_layers(receive_command(channel)))); }

void clean(int channel) {
    ::setsid();  // Out of reach of a signal to cugrade's whole group.
    const std::optional<Message> folder = receive_message(channel);
    receive_message(channel);  // Returns when the socket closes.
    if (folder) remove_folder(folder->at(0));
}

}  // namespace
}  // namespace cugrade

int main(int argc, char** argv) {
    using namespace cugrade;
    const std::map<std::string_view, void (*)(int)> jobs{{"run", run}, {"layers", list_layers}, {"clean", clean}};
    const int channel = argc == 3 ? static_cast<int>(std::strtol(argv[2], nullptr, 10)) : -1;
    if (channel <= STDERR_FILENO || jobs.count(argv[1]) == 0 || ::fcntl(channel, F_SETFD, FD_CLOEXEC) != 0) {
        std::fputs("cugrade-confine is a part of cugrade, which starts it when needed.\n", stderr);
        return 2;
    }
    try {
        close_descriptors_above(channel);
        jobs.at(argv[1])(channel);
    } catch (const std::exception& error) {
        reply_failure(channel, error.what());
        return 1;
    }
    return 0;
}
