#include "harness/sandbox/launcher.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/frames.hpp"
#include "harness/base/socket_pair.hpp"

namespace cugrade {
namespace {

class Spawner {
public:
    Spawner() {
        posix_spawn_file_actions_init(&actions_);
        posix_spawnattr_init(&attributes_);
        // Ctrl-C must not end the launcher before it has cleaned up.
        sigset_t all;
        sigfillset(&all);
        posix_spawnattr_setsigmask(&attributes_, &all);
        // What nohup or a shell has cugrade ignore, its helpers must survive too.
        for (const int number : {SIGHUP, SIGINT, SIGQUIT}) sigdelset(&all, number);
        posix_spawnattr_setsigdefault(&attributes_, &all);
        posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    }
    Spawner(const Spawner&) = delete;
    Spawner& operator=(const Spawner&) = delete;
    ~Spawner() {
        posix_spawnattr_destroy(&attributes_);
        posix_spawn_file_actions_destroy(&actions_);
    }

    void pass(const std::map<int, int>& descriptors) {
        // Copies above every target, so that placing one never overwrites another's source.
        const int above = descriptors.rbegin()->first + 1;
        for (int target = 0; target < above; ++target) {
            if (const auto found = descriptors.find(target); found != descriptors.end()) {
                const Descriptor& copy = copies_.emplace_back(::fcntl(found->second, F_DUPFD_CLOEXEC, above));
                if (!copy) throw_system_error("cannot pass on descriptor " + std::to_string(found->second));
                check(posix_spawn_file_actions_adddup2(&actions_, copy.get(), target));
            } else if (target <= STDERR_FILENO) {
                check(posix_spawn_file_actions_addopen(&actions_, target, "/dev/null", O_RDWR, 0));
            } else {
                check(posix_spawn_file_actions_addclose(&actions_, target));
            }
        }
    }

    pid_t spawn(const std::vector<std::string>& arguments) {
        pid_t id = -1;
        errno = posix_spawn(&id, arguments[0].c_str(), &actions_, &attributes_, c_strings(arguments).data(), environ);
        if (errno != 0) throw_system_error("cannot run " + arguments[0]);
        return id;
    }

private:
    static void check(int result) {
        errno = result;
        if (result != 0) throw_system_error("cannot prepare a program's descriptors");
    }

    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
    std::vector<Descriptor> copies_;
};

}  // namespace

void send_message(int channel, const Message& message) {
    write_frame(channel, std::to_string(message.size()));
    for (const std::string& part : message) write_frame(channel, part);
}

std::optional<Message> receive_message(int channel) {
    const std::optional<std::string> count = read_frame(channel);
    if (!count) return std::nullopt;
    Message message(std::stoul(*count));
    for (std::string& part : message) {
        std::optional<std::string> received = read_frame(channel);
        if (!received) return std::nullopt;
        part = std::move(*received);
    }
    return message;
}

Launcher::Launcher(const std::string& job, const std::map<int, int>& descriptors) {
    const Descriptor far_end = make_socket_pair(channel_);

    std::map<int, int> passed = descriptors;
    const int number = std::max(STDERR_FILENO, passed.empty() ? 0 : passed.rbegin()->first) + 1;
    passed[number] = far_end.get();
    Spawner spawner;
    spawner.pass(passed);
    id_ = spawner.spawn({support_folder() / "cugrade-confine", job, std::to_string(number)});
}

Launcher::~Launcher() {
    request_stop();
    TEMP_FAILURE_RETRY(::waitpid(id_, nullptr, 0));
}

Message Launcher::receive() const {
    std::optional<Message> message = receive_message(channel());
    if (!message) throw Error("cugrade-confine, which starts and watches other programs, ended unexpectedly.");
    const std::string failure = message->back();
    if (!failure.empty()) throw Error(failure);
    message->pop_back();
    return *message;
}

void Launcher::request_stop() const { ::shutdown(channel(), SHUT_WR); }

void reply(int channel, Message message) {
    message.emplace_back();
    send_message(channel, message);
}

void reply_failure(int channel, const std::string& cause) { send_message(channel, {cause}); }

std::vector<char*> c_strings(const std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace cugrade
