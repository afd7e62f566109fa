#include "grader/instructor/grading/job_process.hpp"

#include <fmt/core.h>
#include <poll.h>

#include "grader/instructor/grading/stored_runs.hpp"
#include "harness/base/frames.hpp"
#include "harness/base/socket_pair.hpp"
#include "harness/client/worker_client.hpp"

namespace cugrade {
namespace {

// Every part of a step has its own limit, so this is only for one that hangs.
constexpr int kStepMs = 2 * 3600 * 1000;
constexpr int kLeavingMs = 20 * 1000;

bool becomes_readable(int descriptor, int milliseconds) {
    pollfd awaited{descriptor, POLLIN, 0};
    return TEMP_FAILURE_RETRY(::poll(&awaited, 1, milliseconds)) > 0;
}

}  // namespace

// Left to itself, it closes its GPU at a moment when no other process is timing.
JobProcess::~JobProcess() {
    socket_.reset();
    if (process_) becomes_readable(process_->ended_descriptor(), kLeavingMs);
}

void JobProcess::start_if_needed() {
    if (process_ && !process_->try_wait()) return;
    const Descriptor theirs = make_socket_pair(socket_);
    process_ = std::make_unique<Process>(Command{.arguments = {support_folder() / "cugrade-instructor", "step"},
                                                 .environment = environment_with(kVisibleDevices, gpu_.visible_as),
                                                 .descriptors = {{kStepSocket, theirs.get()}}});
}

void JobProcess::open_gpu_ahead() {
    start_if_needed();
    write_frame(socket_.get(), "");
}

std::string JobProcess::ask(const Job& job) {
    start_if_needed();
    write_frame(socket_.get(), encode(job));
    if (!becomes_readable(socket_.get(), kStepMs)) throw Error("judging it did not end");
    if (const std::optional<std::string> reply = read_frame(socket_.get())) return *reply;
    const ExitStatus status = process_->wait();
    throw Error(status.signal != 0 ? fmt::format("the process that judged it was ended by signal {}", status.signal)
                                   : fmt::format("the process that judged it left with status {}", status.code));
}

Step JobProcess::take_step(const Answer& answer) {
    const std::optional<std::string> gpu = name_if_any(gpu_.info);
    std::string obstacle;
    try {
        obstacle = ask({grading_.settings(), {answer}, step_, gpu_.info});
    } catch (const Error& error) {
        process_.reset();
        if (next_step(grading_, answer, gpu) == step_) store_failure(grading_, answer, gpu, error.what());
    }
    return obstacle.empty() ? next_step(grading_, answer, gpu) : throw Error(obstacle);
}

}  // namespace cugrade
