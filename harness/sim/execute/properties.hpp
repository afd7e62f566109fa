// What a program learns of the simulated device. It is the same on every machine.
#pragma once

#include "harness/plan/device_model.hpp"
#include "harness/runtime/guest/protocol.hpp"

namespace cugrade::sim {

protocol::DeviceFacts simulated_device(const DeviceModel& model);

}  // namespace cugrade::sim
