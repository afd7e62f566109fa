// Takes steps one after another, in a process of its own. So it can have its own GPU and working folder, and nothing
// that a submission does can end the run.
#pragma once

#include <memory>

#include "grader/instructor/grading/machine.hpp"
#include "harness/sandbox/process.hpp"

namespace cugrade {

class JobProcess {
public:
    // `gpu` is the GPU to use, or to assemble for, or says why none is.
    JobProcess(const GradingRun& grading, Step step, LocalGpu gpu)
        : grading_(grading), step_(step), gpu_(std::move(gpu)) {}
    JobProcess(const JobProcess&) = delete;
    JobProcess& operator=(const JobProcess&) = delete;
    ~JobProcess();

    // Has a new CUDA context opened for the next step. Returns at once.
    void open_gpu_ahead();
    // Returns the next step, once this one has left evidence or an error. Throws only if no other step could do better:
    // the folder cannot be written, or the course has changed.
    Step take_step(const Answer& answer);

private:
    void start_if_needed();
    // What the step replied, or an Error that says why it did not.
    std::string ask(const Job& job);

    const GradingRun& grading_;
    Step step_;
    LocalGpu gpu_;
    Descriptor socket_;
    std::unique_ptr<Process> process_;
};

}  // namespace cugrade
