#include "harness/gpu/context.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "harness/runtime/device/device.hpp"

namespace cugrade::gpu {
namespace {

// Drivers differ in how they say that another process has an exclusive GPU.
bool is_occupied(Result result) {
    constexpr Result kDeviceUnavailable = 46;
    constexpr Result kInvalidDevice = 101;
    constexpr Result kContextInUse = 216;
    return result == kDeviceUnavailable || result == kInvalidDevice || result == kContextInUse;
}

std::string id_of(const Driver& driver) {
    std::array<uint64_t, 2> id{};
    driver.check(driver.cuDeviceGetUuid(id.data(), driver.device), "identify the GPU");
    return fmt::format("{:016x}{:016x}", id[0], id[1]);
}

}  // namespace

bool admits_several_processes(const Driver& driver) {
    constexpr int kExclusiveProcess = 3;
    return driver.attribute(attribute::kComputeMode) != kExclusiveProcess;
}

Context::Context(const Driver& driver)
    : driver_(driver), is_exclusive_(!admits_several_processes(driver)), lock_(id_of(driver)) {
    using namespace std::chrono_literals;
    is_exclusive_ ? lock_.take_alone() : lock_.share();
    // A worker that was killed, or that faulted, may lose its lock a moment before the driver has ended its context.
    const auto deadline = std::chrono::steady_clock::now() + 2s;
    Handle context = nullptr;
    Result opened = kSuccess;
    while (is_occupied(opened = driver.cuDevicePrimaryCtxRetain(&context, driver.device)) && is_exclusive_) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error(
                "the GPU admits one process at a time (Exclusive_Process mode), and another program is using it. Try "
                "again when that program has ended");
        }
        std::this_thread::sleep_for(20ms);
    }
    driver.check(opened, "open the GPU");
    driver.check(driver.cuCtxSetCurrent(context), "open the GPU");
}

void Context::share() {
    if (!is_exclusive_) lock_.share();
}

void Context::let_go() {
    if (!is_exclusive_) lock_.let_go();
}

void Context::take_alone() {
    if (!is_exclusive_) lock_.take_alone();
}

void Context::close() {
    if (!lock_.is_held()) lock_.share();
    driver_.cuDevicePrimaryCtxRelease(driver_.device);
}

}  // namespace cugrade::gpu
