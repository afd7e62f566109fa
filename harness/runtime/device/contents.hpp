// Makes and compares whole buffers on the CPU.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness/plan/case.hpp"
#include "harness/plan/record.hpp"

namespace cugrade {

using Bytes = std::vector<std::byte>;
using Contents = std::vector<Bytes>;  // By argument; a scalar's is empty.

inline uint64_t key_for(uint64_t seed, size_t argument) { return random_bits(seed, argument); }
Bytes initial_bytes(const Argument& argument, uint64_t key);
Contents initial_contents(const Case& task, uint64_t seed);  // Before serial.cpp's `generate`, if there is one.
// The contents after a solve that does no work: see Plan::trivial_output.
Contents trivial_output_contents(const Case& task, const Contents& initial, const std::string& source);

bool is_all_poison(const Bytes& bytes);

// An input has to match exactly. `unwritten` is what the device knows of an output; without it, poison tells.
Mismatch compare(const Argument& argument, const Bytes& actual, const Bytes& expected,
                 const std::optional<std::vector<bool>>& unwritten = std::nullopt);

}  // namespace cugrade
