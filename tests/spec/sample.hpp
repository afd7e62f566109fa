// A valid spec for tests to vary.
#pragma once

#include <doctest/doctest.h>
#include <unistd.h>

#include "grader/course/spec/spec.hpp"
#include "tests/support/editing.hpp"

namespace cugrade {

inline constexpr std::string_view kSample = R"(format: 1
title: Scaled rows
arguments:
  - {name: alpha, type: float, values: {min: 1, max: 2}}
  - {name: in, type: uint8, role: input, shape: [rows, pitch], values: {min: 0, max: 255}}
  - {name: out, type: float, role: output, shape: [rows, cols], tolerance: {absolute: 1e-6 * cols}}
  - {name: rows, type: int}
  - {name: cols, type: int}
  - {name: pitch, type: size_t, default: ceil(cols / 16) * 16}
correctness:
  points: 4
  cases:
    - {rows: [2, 4], cols: [32, 64]}
boundaries:
  points: 3
  cases:
    - {cols: 70, rows: 3, pitch: 71, alpha: -0.5}
    - {rows: {random: [5, 7]}, cols: {random: [rows + 1, 9]}}
    - {rows: 2^12 + 1, cols: 5000, large: true}
efficiency:
  points: 1
  case: {rows: 8, cols: 128}
  limits:
    - {measure: active_lanes, at_least: 24, hint: Fill the warps.}
timing:
  points: 2
  case: {rows: 4000, cols: 8000}
  max_ratio: 1.5
  max_us: {H100: 200}
  bytes: 5 * rows * cols
rules:
  - {measure: blocks, at_most: rows, cases: all, says: One block a row.}
  - {measure: global_load_bytes, of: in, at_most: rows * pitch}
deductions: {data-race: 3}
warnings: [leak]
finding_hints:
  out-of-bounds: >
    Mind the
    edge.
hints:
  - First.
  - Second.
)";

// A spec.yaml that lasts as long as this object.
class SpecFile {
public:
    explicit SpecFile(std::string_view content) { write_file(path(), content); }
    SpecFile(const SpecFile&) = delete;
    SpecFile& operator=(const SpecFile&) = delete;
    ~SpecFile() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

    fs::path path() const { return folder_ / "spec.yaml"; }

private:
    fs::path folder_ = fs::temp_directory_path() / ("cugrade-spec-" + std::to_string(::getpid()));
};

inline Spec load_text(std::string_view content) { return load_spec(SpecFile(content).path()); }

}  // namespace cugrade
