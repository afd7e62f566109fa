// Runs plans on the GPU, each in a process and a CUDA context of its own, so that no program can touch another's run.
// Opening a context takes as long as timing a submission, so the next one can be opened ahead.
#pragma once

#include "harness/client/worker_client.hpp"

namespace cugrade {

// A GPU whose driver is too old for the toolkit counts as absent.
GpuInfo find_usable_gpu(const Toolchain& toolchain, const std::optional<std::string>& visible_device = std::nullopt);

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
