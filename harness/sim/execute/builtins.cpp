// The functions that a kernel can call and its module does not define: printf, assert, malloc and free.
#include <fmt/core.h>

#include <cstring>

#include "harness/base/text.hpp"
#include "harness/sim/execute/device_printf.hpp"
#include "harness/sim/execute/memory_access.hpp"

namespace cugrade::sim {
namespace {

constexpr size_t kMaxPrintedBytes = 8 << 20;  // As much as a GPU holds between two synchronisations.
constexpr size_t kMaxStringBytes = 4000;
constexpr uint64_t kHeapBytes = 1 << 30;
constexpr int64_t kStepsPerCall = 100;

class BuiltinCall {
public:
    BuiltinCall(const Context& context, const Instruction& instruction, int lane)
        : context_(context),
          machine_(context.machine),
          instruction_(instruction),
          site_(context.grid.code.calls[instruction.index]),
          lane_(lane) {}

    void print() const {
        uint64_t next = argument(1);
        uint64_t count = 0;
        const PrintfSource source{[&](uint32_t bytes) {
                                      ++count;
                                      next = round_up(next, bytes) + bytes;
                                      return read(next - bytes, bytes);
                                  },
                                  [&](uint64_t address) { return string_at(address); }};
        const std::string text = format_printf(string_at(argument(0)), source);
        if (machine_.outcome.printed.size() < kMaxPrintedBytes) machine_.outcome.printed += text;
        give(count);
    }

    void fail_assertion() const {
        const std::string message = fmt::format("{} failed the assertion `{}`.", context_.thread_name(lane_),
                                                printable(string_at(argument(0))));
        Finding finding = machine_.launch_context.finding(Kind::Crash, context_.site_of(instruction_), message);
        finding.title = "failed assertion";
        machine_.stop(std::move(finding), Status::Assert);
    }

    void allocate() const {
        const uint64_t bytes = argument(0);
        const Allocation* allocation = bytes == 0 || bytes > kHeapBytes - machine_.heap_bytes
                                           ? nullptr
                                           : machine_.allocate({.bytes = bytes, .owner = Owner::Kernel});
        if (allocation != nullptr) {
            machine_.heap_bytes += bytes;
            machine_.new_heap_buffers[allocation->serial] = context_.site_of(instruction_);
        }
        give(allocation != nullptr ? allocation->address : 0);
    }

    void release() const {
        const uint64_t address = argument(0);
        if (address == 0) return;
        Allocation* allocation = machine_.addresses.near(address);
        if (allocation == nullptr || allocation->owner != Owner::Kernel || allocation->freed ||
            allocation->address != address) {
            const std::string message =
                context_.thread_name(lane_) + " freed a pointer that malloc did not give, or that was already freed.";
            return machine_.stop(
                machine_.launch_context.finding(Kind::InvalidApiCall, context_.site_of(instruction_), message),
                Status::LaunchFailure);
        }
        context_.grid.recent_regions = {};
        machine_.heap_bytes -= allocation->bytes;
        machine_.new_heap_buffers.erase(allocation->serial);
        machine_.detach(*allocation);
        machine_.addresses.release(*allocation);
    }

private:
    uint64_t offset_of(const Window& window, uint64_t address) const {
        return window.first_offset + window.lane_stride * lane_ + address - window.base;
    }

    uint64_t argument(size_t index) const {
        uint64_t value = 0;
        if (index >= site_.arguments.size() || site_.arguments[index].bytes == 0) return value;
        const Window frame = frame_window(context_);
        const Slot slot = site_.arguments[index];
        std::memcpy(&value, frame.region->data + offset_of(frame, slot.offset),
                    std::min<size_t>(slot.bytes, sizeof value));
        return value;
    }

    void give(uint64_t value) const {
        const size_t bytes = std::min<size_t>(site_.result.bytes, sizeof value);
        if (bytes == 0) return;
        const Window frame = frame_window(context_);
        std::memcpy(frame.region->data + offset_of(frame, site_.result.offset), &value, bytes);
        frame.region->make_defined(offset_of(frame, site_.result.offset), bytes);
    }

    // Zero where there is nothing: a format that does not match its arguments prints rubbish, as it does on a GPU.
    uint64_t read(uint64_t address, uint32_t bytes) const {
        const Window window = window_at(context_, Space::Generic, address);
        uint64_t value = 0;
        if (window.region == nullptr || window.bytes < bytes || address - window.base > window.bytes - bytes)
            return value;
        std::memcpy(&value, window.region->data + offset_of(window, address), bytes);
        if (const OriginId origin = window.region->first_origin(offset_of(window, address), bytes)) {
            machine_.notify(&Checker::on_undefined, origin, Consumer::Printing, context_.site_of(instruction_),
                            std::string_view());
        }
        return value;
    }

    std::string string_at(uint64_t address) const {
        if (address == 0) return "(null)";
        std::string text;
        while (text.size() < kMaxStringBytes) {
            const auto letter = static_cast<char>(read(address + text.size(), 1));
            if (letter == '\0') break;
            text += letter;
        }
        return text;
    }

    const Context& context_;
    Machine& machine_;
    const Instruction& instruction_;
    const CallSite& site_;
    int lane_;
};

}  // namespace

void call_builtin(const Context& context, const Instruction& instruction, LaneMask lanes) {
    constexpr std::array kActions = {&BuiltinCall::print, &BuiltinCall::fail_assertion, &BuiltinCall::allocate,
                                     &BuiltinCall::release};
    const auto action = kActions.at(static_cast<size_t>(context.grid.code.calls[instruction.index].builtin) - 1);
    context.machine.is_repeatable = false;
    if (context.machine.log != nullptr) throw LaunchEnded{};
    for_each_lane(lanes, [&](int lane) {
        context.machine.steps += kStepsPerCall;
        (BuiltinCall(context, instruction, lane).*action)();
    });
}

}  // namespace cugrade::sim
