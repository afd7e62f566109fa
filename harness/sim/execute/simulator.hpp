// The back end that needs no GPU: it interprets PTX, with every checker watching. docs/simulator.md has its rules.
#pragma once

#include <memory>

#include "harness/plan/plan.hpp"
#include "harness/runtime/device/device.hpp"

namespace cugrade::sim {

std::unique_ptr<Device> make_simulator(Simulation simulation = Simulation::Whole, uint64_t order_seed = 0,
                                       size_t cores = 1, const DeviceModel& model = {});

}  // namespace cugrade::sim
