// `cugrade doctor`: tries each thing that cugrade needs of this machine.
#pragma once

#include <map>

#include "grader/report/report.hpp"

namespace cugrade {

enum class Health : uint8_t {
    Ok,
    Limited,  // Checking works, but something is missing.
    Broken,   // Nothing can be checked.
    Skipped,  // It depends on something that is broken.
};

struct Vital {
    std::string name;
    Health health = Health::Ok;
    std::string detail;
    std::string remedy;
};

struct Checkup {
    std::vector<Vital> vitals;
    std::string device;  // The GPU if one can be used, or else the simulator.
    std::map<std::string, std::vector<int>> limits;

    bool can_check() const;
};

// Also sets up clangd for the course, which may be absent. An empty folder means the nearest.
Checkup examine_machine(const fs::path& course_folder);

std::string text_checkup(const Checkup& checkup, TextStyle style);
std::string json_checkup(const Checkup& checkup);

}  // namespace cugrade
