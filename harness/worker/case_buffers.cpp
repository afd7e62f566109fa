#include "harness/worker/case_buffers.hpp"

#include <fmt/core.h>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

std::unique_ptr<Buffer> make_argument_buffer(Device& device, const Argument& argument, Residence residence) {
    auto buffer = Buffer::make(device, {.bytes = argument.bytes(),
                                        .residence = residence,
                                        .owner = Owner::Harness,
                                        .name = argument.name,
                                        .element_bytes = static_cast<uint32_t>(size_of(argument.type)),
                                        .is_input = argument.is_read()});
    if (!buffer)
        throw Error(fmt::format("{} has no room for the {} of {}", device.facts().name, byte_size(argument.bytes()),
                                argument.name));
    return buffer;
}

CaseBuffers::CaseBuffers(Device& device, const Case& task, Residence residence) : task_(task) {
    for (const Argument& argument : task.arguments) {
        buffers_.push_back(argument.is_buffer() ? make_argument_buffer(device, argument, residence) : nullptr);
    }
}

void CaseBuffers::write(const Contents& contents) const {
    for (size_t index = 0; index < buffers_.size(); ++index) {
        if (!buffers_[index]) continue;
        // New device memory is poisoned already, and the simulator has to go on seeing it as never written.
        const bool ready = task_.arguments[index].poisoned && !buffers_[index]->allocation().on_host();
        if (!ready) buffers_[index]->write(contents[index]);
    }
}

Contents CaseBuffers::read() const {
    Contents contents;
    for (const auto& buffer : buffers_) contents.push_back(buffer ? buffer->read() : Bytes());
    return contents;
}

SolveCall CaseBuffers::call(TimeBudget budget) const {
    SolveCall call{.budget = budget};
    for (size_t index = 0; index < buffers_.size(); ++index) {
        call.values.push_back(buffers_[index] ? buffers_[index]->allocation().address
                                              : task_.arguments[index].scalar_bits);
        if (!buffers_[index]) continue;
        call.buffers.push_back(buffers_[index].get());
        call.argument_bytes += buffers_[index]->allocation().bytes;
    }
    return call;
}

}  // namespace cugrade
