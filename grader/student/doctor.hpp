// `cugrade doctor`: tries each thing that cugrade needs of this machine.
#pragma once

#include "grader/report/report.hpp"
#include "harness/probe/probe.hpp"

namespace cugrade {

enum class Health : uint8_t {
    Ok,
    Limited,  // Checking works, but something is missing.
    Broken,   // Nothing can be checked.
    Skipped,  // It depends on something that is broken.
};

struct MachineCheck {
    std::string name;
    Health health = Health::Ok;
    std::string detail;
    std::string remedy;
};

struct MachineReport {
    std::vector<MachineCheck> checks;
    std::string device;  // The GPU if one can be used, or else the simulator.
    LaunchLimits limits;

    bool can_check() const;
};

// Also sets up clangd for the course, which may be absent. An empty folder means the nearest.
MachineReport examine_machine(const fs::path& course_folder);

std::string text_machine_report(const MachineReport& report, TextStyle style);
std::string json_machine_report(const MachineReport& report);

}  // namespace cugrade
