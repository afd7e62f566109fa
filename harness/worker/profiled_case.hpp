#pragma once

#include "harness/worker/program_runner.hpp"
#include "harness/worker/serial.hpp"

namespace cugrade {

// Calls solve with a large case, for the cost model. The record has an estimate, and the counters of the whole case,
// unless solve did not get to its end. Its only findings are those that may be chance.
Record run_profiled_case(Device& simulator, const Case& task, const Serial& serial, ProgramRunner& student);

}  // namespace cugrade
