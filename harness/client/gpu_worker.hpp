// Runs plans on the GPU, each in a process and a CUDA context of its own, so that no program can touch another's run.
// Opening a context takes as long as timing a submission, so the next one can be opened ahead.
#pragma once

#include "harness/client/worker_client.hpp"

namespace cugrade {

class GpuWorker {
public:
    // Returns at once. Does nothing if a context is waiting already.
    void open_ahead();
    // As run_cases. Throws if the program went wrong and the GPU may be the cause.
    std::vector<Record> run(const Plan& plan, const Compiler& compiler);

private:
    std::unique_ptr<Worker> waiting_;
};

}  // namespace cugrade
