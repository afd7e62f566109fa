// Calls and returns. Lanes that came by the same calls share a frame, which is what lets their splits merge.
#include <algorithm>

#include "harness/sim/execute/memory_access.hpp"

namespace cugrade::sim {
namespace {

constexpr uint32_t kMaxCallDepth = 1000;
constexpr uint32_t kMaxStackBytes = 512 << 10;  // A GPU's limit for one thread.

void grow_stack(Warp& warp, uint32_t bytes) {
    if (bytes <= warp.stack_stride) return;
    const uint32_t stride = std::max(bytes, 2 * warp.stack_stride);
    auto larger = std::make_unique<Region>(Space::Local, uint64_t{stride} * kWarpSize, "local memory");
    for (uint64_t lane = 0; lane < kWarpSize && warp.stack; ++lane) {
        larger->copy_from(lane * stride, *warp.stack, lane * warp.stack_stride, warp.stack_stride);
    }
    warp.stack = std::move(larger);
    warp.stack_stride = stride;
}

void copy_slot(Warp& warp, LaneMask lanes, const Frame& to_frame, Slot to, const Frame& from_frame, Slot from) {
    const uint32_t bytes = std::min(to.bytes, from.bytes);
    for_each_lane(bytes == 0 ? 0 : lanes, [&](int lane) {
        const uint64_t start = uint64_t{warp.stack_stride} * lane;
        warp.stack->copy_from(start + to_frame.stack_offset + to.offset, *warp.stack,
                              start + from_frame.stack_offset + from.offset, bytes);
    });
}

uint32_t find_frame(Warp& warp, const Frame& wanted) {
    auto& frames = warp.frames;
    auto found = std::find_if(frames.begin() + 1, frames.end(), [&](const Frame& frame) {
        return frame.lanes != 0 && frame.parent == wanted.parent && frame.call_pc == wanted.call_pc &&
               frame.function == wanted.function;
    });
    if (found != frames.end()) {
        found->lanes |= wanted.lanes;
        return found - frames.begin();
    }
    found = std::find_if(frames.begin() + 1, frames.end(), [](const Frame& frame) { return frame.lanes == 0; });
    if (found == frames.end()) found = frames.emplace(frames.end());
    *found = wanted;
    return found - frames.begin();
}

void crash(const Context& context, const Instruction& instruction, LaneMask lanes, const char* what) {
    const std::string message = context.thread_name(first_lane(lanes)) + what;
    context.machine.stop(context.machine.launch_context.finding(Kind::Crash, context.site_of(instruction), message),
                         Status::IllegalAddress);
}

void call_function(const Context& context, uint32_t pc, uint64_t number, LaneMask lanes) {
    const Code& code = context.grid.code;
    const Instruction& instruction = code.instructions[pc];
    if (number >= code.functions.size() || !code.functions[number].is_defined || code.functions[number].is_kernel) {
        return crash(context, instruction, lanes,
                     " called through a pointer that is not a device function's. Function pointers and objects with "
                     "virtual functions that were made on the host do not work in a kernel.");
    }
    Warp& warp = context.warp;
    const FunctionCode& callee = code.functions[number];
    const Frame caller = warp.frames[context.frame];
    const Frame frame{context.frame,
                      pc,
                      &callee,
                      caller.first_register + caller.function->register_count,
                      caller.stack_offset + caller.function->frame_bytes,
                      caller.depth + 1,
                      context.site_of(instruction),
                      lanes,
                      context.wants_result(instruction)};
    if (frame.depth > kMaxCallDepth || frame.stack_offset + callee.frame_bytes > kMaxStackBytes) {
        return crash(context, instruction, lanes, " overflowed its stack. Does the recursion end?");
    }
    const uint32_t entered = find_frame(warp, frame);
    warp.registers.reserve(frame.first_register + callee.register_count);
    enter_frame(Context(context.grid, context.block, warp, entered), lanes);
    const std::vector<Slot>& arguments = code.calls[instruction.index].arguments;
    for (size_t index = 0; index < std::min(arguments.size(), callee.parameters.size()); ++index) {
        copy_slot(warp, lanes, frame, callee.parameters[index], caller, arguments[index]);
    }
    add_split(warp, {target_at(callee.entry), lanes, entered});
}

}  // namespace

void enter_frame(const Context& context, LaneMask lanes) {
    Warp& warp = context.warp;
    const Frame& frame = warp.frames[context.frame];
    const uint32_t bytes = frame.function->frame_bytes;
    context.registers.forget(frame.function->register_count, lanes);
    context.machine.steps += (frame.function->register_count + bytes) / 64;
    if (bytes == 0) return;
    grow_stack(warp, frame.stack_offset + bytes);
    for_each_lane(lanes, [&](int lane) {
        warp.stack->make_undefined(uint64_t{warp.stack_stride} * lane + frame.stack_offset, bytes);
    });
}

void call(const Context& context, uint32_t pc, LaneMask lanes) {
    const Instruction& instruction = context.grid.code.instructions[pc];
    const CallSite& site = context.grid.code.calls[instruction.index];
    if (site.builtin != Builtin::None) {
        call_builtin(context, instruction, lanes);
        return add_split(context.warp, {target_at(pc + 1), lanes & context.warp.live, context.frame});
    }
    if (!site.indirect) return call_function(context, pc, site.function, lanes);
    const Lanes targets = context.registers.read(instruction.sources[0]);  // A copy: calling may move the registers.
    while (lanes != 0) {
        const uint64_t target = value_in(targets, first_lane(lanes));
        const LaneMask same = lanes_like_first(targets, lanes);
        call_function(context, pc, target - kFunctionWindow, same);
        lanes &= ~same;
    }
}

void return_from_call(const Context& context, LaneMask lanes) {
    Warp& warp = context.warp;
    Frame& frame = warp.frames[context.frame];
    const Code& code = context.grid.code;
    const CallSite& site = code.calls[code.instructions[frame.call_pc].index];
    copy_slot(warp, lanes, warp.frames[frame.parent], site.result, frame, frame.function->result);
    frame.lanes &= ~lanes;
    add_split(warp, {target_at(frame.call_pc + 1), lanes, frame.parent});
}

}  // namespace cugrade::sim
