// The worker: reads a Plan from one descriptor and writes Reports to another. See harness/client/worker_client.hpp.
#include <cstdio>
#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/frames.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/sim/simulator.hpp"
#include "harness/worker/case_runner.hpp"
#include "harness/worker/guest_process.hpp"

namespace cugrade {
namespace {

void send(const Report& report) { write_frame(kWorkerSocket, encode(report)); }

// A GPU that has faulted or hung would also hang the destructors; ending the process frees everything.
[[noreturn]] void leave() { std::_Exit(0); }

Plan receive_plan() {
    const std::optional<std::string> request = read_frame(kWorkerSocket);
    if (!request) throw Error("cugrade-worker is started by cugrade, not by hand");
    return decode_plan(*request);
}

void report_cases(const Plan& plan, CaseRunner& runner, const Device& device) {
    for (const Case& task : plan.cases) {
        Record record = runner.run(task, plan.time_last_case && &task == &plan.cases.back());
        send({.record = std::move(record), .last = device.is_spent()});
        if (device.is_spent()) leave();
    }
}

void simulate(const Plan& plan) {
    const std::unique_ptr<Device> simulator = sim::make_simulator(plan.simulation);
    Questions questions;
    CaseRunner runner(plan, questions, *simulator, nullptr);
    report_cases(plan, runner, *simulator);
}

// After a plan it keeps its lock on the GPU until it is ended, or is told to stand by for another.
[[noreturn]] void serve_gpu(Plan plan) {
    const std::unique_ptr<gpu::Gpu> gpu = gpu::open_gpu(plan.harness_kernels);
    Questions questions;
    for (;;) {
        std::optional<CaseRunner> runner;
        const auto get_ready = [&] {
            if (plan.task == Task::Standby) plan = receive_plan();
            runner.emplace(plan, questions, *gpu, gpu.get()).prepare();
        };
        gpu->stand_by(get_ready);
        if (plan.task == Task::Probe) send({});
        report_cases(plan, *runner, *gpu);
        const std::optional<std::string> next = read_frame(kWorkerSocket);
        if (!next) leave();
        runner.reset();
        plan = decode_plan(*next);
    }
}

void run_application(const Plan& plan) {
    const DeferredInterrupt until_reported;
    const std::unique_ptr<Device> device = sim::make_simulator();
    const auto session =
        start_session(*device, plan.student, start_application(plan.student.at(0).guest, plan.arguments));
    Record record = session->run_to_end();
    std::fwrite(session->unprinted().data(), 1, session->unprinted().size(), stdout);
    std::fflush(stdout);
    Observations observations = device->take_observations();
    for (const auto* found : {&observations.findings, &observations.escapes})
        record.findings.insert(record.findings.end(), found->begin(), found->end());
    record.counters = std::move(observations.counters);
    send({.record = std::move(record)});
}

void work() {
    const Plan plan = receive_plan();
    switch (plan.task) {
        case Task::Probe: return send({.gpu = gpu::probe_gpu()});
        case Task::Application: return run_application(plan);
        case Task::TimeSerial:
            return send({.record = {.times = {.reference_us = {Serial(plan.serial_library).time(plan.cases.at(0))}}}});
        default: return plan.backend == Backend::Gpu ? serve_gpu(plan) : simulate(plan);
    }
}

}  // namespace
}  // namespace cugrade

int main() {
    try {
        cugrade::work();
        return 0;
    } catch (const std::exception& error) {
        const cugrade::Report report{.error = error.what(),
                                     .blames_course = dynamic_cast<const cugrade::CourseError*>(&error) != nullptr};
        if (!cugrade::write_frame(cugrade::kWorkerSocket, encode(report))) std::fprintf(stderr, "%s\n", error.what());
        std::_Exit(2);
    }
}
