#pragma once

#include <string>

#include "harness/base/descriptor.hpp"

namespace cugrade::gpu {

// Keeps cugrade's workers, of any user, out of each other's timings. All hold it shared; one that times, alone.
class GpuLock {
public:
    explicit GpuLock(const std::string& gpu_id);  // Not yet held.

    void share();
    void let_go();
    void take_alone();
    bool is_held() const { return is_held_; }

private:
    void take(int how);

    Descriptor lock_;
    Descriptor queue_lock_;  // Held while waiting to be alone, so that newcomers cannot keep it shared for ever.
    bool is_held_ = false;
};

}  // namespace cugrade::gpu
