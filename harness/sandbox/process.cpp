#include "harness/sandbox/process.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>

#include "harness/base/error.hpp"
#include "harness/base/pipe.hpp"
#include "harness/sandbox/inherited_limits.hpp"
#include "harness/sandbox/supervisor.hpp"

namespace cugrade {
namespace {

Message absolute_paths(const std::vector<fs::path>& paths) {
    Message texts;
    for (const fs::path& path : paths) {
        if (!path.empty()) texts.push_back(fs::absolute(path));
    }
    return texts;
}

void send_command(const Launcher& launcher, const Command& command) {
    launcher.send(command.arguments);
    launcher.send(command.environment.value_or(own_environment()));
    launcher.send(absolute_paths({command.folder}));
    if (!command.confinement) return launcher.send({});
    const Confinement& confinement = *command.confinement;
    launcher.send({std::to_string(static_cast<int>(confinement.profile)), std::to_string(confinement.memory_bytes),
                   std::to_string(confinement.cpu_seconds), std::to_string(confinement.file_bytes)});
    launcher.send(absolute_paths(confinement.readable));
    launcher.send(absolute_paths(confinement.writable));
}

// One of a program's output streams, on its way into a string.
struct Collector {
    std::string& text;
    Descriptor source;
    Descriptor sink;

    void connect(Command& command, int number) {
        if (command.descriptors.count(number) != 0) return;
        Pipe pipe;
        source = std::move(pipe.source);
        sink = std::move(pipe.sink);
        ::fcntl(source.get(), F_SETFL, O_NONBLOCK);
        command.descriptors[number] = sink.get();
    }

    // Whether there may be more to read at once.
    bool read_some(size_t max_bytes) {
        if (!source) return false;
        std::array<char, 65536> chunk;
        const ssize_t size = ::read(source.get(), chunk.data(), chunk.size());
        if (size == 0) source.reset();
        if (size > 0) text.append(chunk.data(), std::min<size_t>(size, max_bytes - text.size()));
        return size > 0;
    }
};

}  // namespace

Command receive_command(int channel) {
    const auto next = [channel] {
        std::optional<Message> message = receive_message(channel);
        if (!message) throw Error("the command is incomplete.");
        return *message;
    };
    Command command;
    command.arguments = next();
    command.environment = next();
    for (const std::string& folder : next()) command.folder = folder;
    const Message numbers = next();
    if (numbers.empty()) return command;
    Confinement& confinement = command.confinement.emplace();
    confinement.profile = static_cast<Profile>(std::stoi(numbers.at(0)));
    confinement.memory_bytes = std::stoull(numbers.at(1));
    confinement.cpu_seconds = std::stoull(numbers.at(2));
    confinement.file_bytes = std::stoull(numbers.at(3));
    for (const std::string& path : next()) confinement.readable.emplace_back(path);
    for (const std::string& path : next()) confinement.writable.emplace_back(path);
    return command;
}

Process::Process(const Command& command) : launcher_("run", command.descriptors) {
    if (command.arguments.empty()) throw Error("cannot run a command that names no program.");
    if (command.confinement) check_inherited_limits();
    send_command(launcher_, command);
    id_ = std::stoi(launcher_.receive().at(0));
}

Process::~Process() = default;

ExitStatus Process::wait() {
    if (!status_) {
        const Message end = launcher_.receive();
        status_ = {std::stoi(end.at(0)), std::stoi(end.at(1)), static_cast<Exceeded>(std::stoi(end.at(2)))};
    }
    return *status_;
}

std::optional<ExitStatus> Process::try_wait() {
    pollfd ended{ended_descriptor(), POLLIN, 0};
    if (status_ || ::poll(&ended, 1, 0) > 0) return wait();
    return std::nullopt;
}

ExitStatus Process::kill() {
    launcher_.request_stop();
    return wait();
}

std::vector<std::string> own_environment() {
    Message variables;
    for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
    return variables;
}

void remove_variable(std::vector<std::string>& environment, const std::string& name) {
    std::erase_if(environment, [&](const std::string& variable) { return variable.starts_with(name + "="); });
}

std::vector<std::string> environment_with(const std::string& name, const std::string& value) {
    Message variables = own_environment();
    remove_variable(variables, name);
    variables.push_back(name + "=" + value);
    return variables;
}

Captured capture(Command command, double timeout_s, size_t max_bytes) {
    Captured captured;
    Collector output{captured.output};
    Collector errors{captured.errors};
    output.connect(command, STDOUT_FILENO);
    errors.connect(command, STDERR_FILENO);
    Process process(command);
    output.sink.reset();
    errors.sink.reset();

    const auto start = std::chrono::steady_clock::now();
    while (!process.try_wait()) {
        const double left_s =
            timeout_s - std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        captured.timed_out = left_s <= 0;
        if (captured.timed_out) break;
        std::array<pollfd, 3> events{{{output.source.get(), POLLIN, 0},
                                      {errors.source.get(), POLLIN, 0},
                                      {process.ended_descriptor(), POLLIN, 0}}};
        ::poll(events.data(), events.size(), static_cast<int>(std::min(left_s, 3600.0) * 1000) + 1);
        output.read_some(max_bytes);
        errors.read_some(max_bytes);
    }
    captured.status = process.kill();
    while (output.read_some(max_bytes) || errors.read_some(max_bytes)) {
    }
    return captured;
}

std::vector<std::string> confinement_layers(const Confinement& confinement) {
    const Launcher launcher("layers");
    send_command(launcher, {.arguments = {"/bin/sh"}, .confinement = confinement});
    return launcher.receive();
}

bool can_read(const Confinement& confinement, const fs::path& path) {
    constexpr size_t kMostFilesTried = 100;
    constexpr int kAllClosed = 3;
    Command command{.arguments = {"/bin/sh", "-c", R"(for file; do true < "$file" && exit 0; done; exit 3)", "sh",
                                  fs::absolute(path)},
                    .environment = Message{},
                    .folder = "/",
                    .confinement = confinement};
    // A folder that cannot be listed may still give a file to whoever knows its name.
    std::error_code no_folder;
    for (fs::recursive_directory_iterator entry(fs::absolute(path), no_folder), end;
         entry != end && command.arguments.size() < kMostFilesTried; entry.increment(no_folder)) {
        if (!entry->is_symlink() && entry->is_regular_file()) command.arguments.push_back(entry->path());
    }
    const Captured result = capture(command);
    if (!result.status.succeeded() && result.status.code != kAllClosed)
        throw Error("cannot try which files the compiler may read: " + result.errors);
    return result.status.succeeded();
}

}  // namespace cugrade
