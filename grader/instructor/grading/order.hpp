// What one of grade's processes asks of another.
#pragma once

#include "grader/instructor/grading/exam.hpp"

namespace cugrade {

enum class Step : uint8_t {
    None,
    OnCpu,  // Compile and simulate.
    OnGpu,
};

struct Order {
    Terms terms;
    std::vector<Answer> answers;
    Step step = Step::None;  // These two are for a step's process; a Slurm task chooses its own.
    GpuInfo gpu;

    std::vector<std::string> exercises() const;
};

std::string encode(const Order& order);
// Throws if it is damaged, or from another build of cugrade.
Order decode_order(std::string_view bytes, const std::string& name);
inline Order read_order(const fs::path& file) { return decode_order(read_file(file), file); }

}  // namespace cugrade
