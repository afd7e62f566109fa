// A large case with no GPU. solve is called at the full size, and the record has only the faults that are certain.
#pragma once

#include "harness/plan/plan.hpp"
#include "harness/worker/program_runner.hpp"
#include "harness/worker/serial.hpp"

namespace cugrade {

Record run_sampled_case(Device& simulator, const Plan& plan, const Case& task, const Serial& serial,
                        ProgramRunner& student);

}  // namespace cugrade
