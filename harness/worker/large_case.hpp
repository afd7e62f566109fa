// A case whose data stays on the GPU, checked against the reference kernel and perhaps timed against it.
//
// In a round, the student's solve runs on fresh inputs, its outputs are put aside, and the reference then runs on the
// same inputs in the same buffers. So every timed output is checked, and its answer exists nowhere beforehand.
// Only data files, `generate` and `check` take data through the host.
#pragma once

#include <chrono>

#include "harness/gpu/gpu.hpp"
#include "harness/plan/plan.hpp"
#include "harness/worker/case_buffers.hpp"
#include "harness/worker/program_runner.hpp"
#include "harness/worker/serial.hpp"

namespace cugrade {

class LargeCase {
public:
    LargeCase(gpu::Gpu& gpu, const Plan& plan, const Case& task, const Serial& serial, ProgramRunner& student,
              ProgramRunner& reference);

    Record run(bool timed);

private:
    void make_host_inputs(uint64_t seed);
    void prepare(uint64_t seed);
    void compare_input(size_t index, uint64_t seed);
    void compare_outputs();
    void demand_fresh_inputs(uint64_t other_seed);
    bool run_round(uint64_t seed);  // False if the student's was wrong; `record_` then says how.
    double student_time_us(std::chrono::duration<double, std::micro> elapsed) const;
    void time_rounds();

    gpu::Gpu& gpu_;
    const Plan& plan_;
    const Case& task_;
    const Serial& serial_;
    ProgramRunner& student_;
    ProgramRunner& reference_;
    CaseBuffers buffers_;
    std::vector<std::unique_ptr<Buffer>> saved_outputs_;
    Contents host_inputs_;  // This round's, of those that the host needs.
    Record record_;
    double student_us_ = 0;
};

}  // namespace cugrade
