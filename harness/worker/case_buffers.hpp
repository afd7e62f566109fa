// The buffers behind a case's arguments.
#pragma once

#include "harness/runtime/calls/session.hpp"
#include "harness/runtime/device/contents.hpp"

namespace cugrade {

class CaseBuffers {
public:
    CaseBuffers(Device& device, const Case& task, Residence residence);

    const Buffer& operator[](size_t argument) const { return *buffers_[argument]; }
    void write(const Contents& contents) const;
    Contents read() const;
    SolveCall call(TimeBudget budget) const;

private:
    const Case& task_;
    std::vector<std::unique_ptr<Buffer>> buffers_;
};

// Throws if the device has no room for it.
std::unique_ptr<Buffer> make_argument_buffer(Device& device, const Argument& argument, Residence residence);

}  // namespace cugrade
