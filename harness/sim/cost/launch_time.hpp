// From the work of a launch to its time.
#pragma once

#include "harness/sim/cost/work.hpp"

namespace cugrade::sim {

// What L2 makes of a launch's accesses.
struct DramUse {
    double bytes = 0;
    double cold_share = 0;  // Of the loads that no earlier load of their block has served, those that wait for DRAM.
};

struct LaunchTime {
    double us = 0;
    double busy_us = 0;  // For this long it leaves no room for other streams.
    ByBound alone_us;
    ByBound share_us;
};

LaunchTime time_of_launch(const DeviceModel& model, const LaunchCommand& launch, const Occupancy& occupancy,
                          const LaunchWork& work, const DramUse& dram);

}  // namespace cugrade::sim
