// Copies that bring the host device memory which nothing has written.
#pragma once

#include <map>

#include "harness/plan/finding.hpp"
#include "harness/sim/memory/region.hpp"

namespace cugrade::sim {

class UnwrittenDownloads {
public:
    // A large copy comes in several pieces.
    void note(const Region& from, uint64_t offset, uint64_t bytes, const std::vector<uint64_t>& host_frames);
    void report(std::vector<Finding>& findings);

private:
    struct Gap {
        std::string buffer;
        uint64_t serial = 0;
        uint64_t buffer_bytes = 0;
        uint64_t first = 0;
        uint64_t end = 0;
    };

    std::map<std::vector<uint64_t>, Gap> gaps_;  // The first of each copying call.
};

}  // namespace cugrade::sim
