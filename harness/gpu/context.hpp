// A worker's CUDA context, and its turn on the GPU among cugrade's other workers.
#pragma once

#include "harness/gpu/driver.hpp"
#include "harness/gpu/gpu_lock.hpp"

namespace cugrade::gpu {

// False in Exclusive_Process mode.
bool admits_several_processes(const Driver& driver);

// Opening and closing a context both disturb a timing, so both happen under the lock. Where the GPU admits one
// process, the lock is held alone for as long as the context lasts.
class Context {
public:
    explicit Context(const Driver& driver);

    void share();
    void let_go();
    void take_alone();
    // Not after a fault or a hang, when only the end of the process frees the GPU.
    void close();

private:
    const Driver& driver_;
    bool is_exclusive_;
    GpuLock lock_;
};

}  // namespace cugrade::gpu
