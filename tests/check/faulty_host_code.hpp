// A course whose one exercise, `twice`, has kernels/faulty_host_code.cu for its answer.
#pragma once

#include <doctest/doctest.h>

#include "harness/base/text.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {

inline fs::path kernel_named(const std::string& name) { return source_folder() / "tests/check/kernels" / name; }

struct FaultyHostCode {
    TemporaryCourse course;
    fs::path file = kernel_named("faulty_host_code.cu");
    int line = 0;

    explicit FaultyHostCode(const std::string& fault) {
        const std::vector<std::string> lines = split(read_file(file), '\n');
        for (size_t index = 0; index < lines.size(); ++index) {
            if (lines[index].ends_with("  // " + fault)) line = static_cast<int>(index + 1);
        }
        REQUIRE(line != 0);
        course.write("exercises/twice/spec.yaml", R"(format: 1
title: Twice
correctness: {points: 1, cases: [{n: 64}]}
arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n]}
  - {name: n, type: int}
  - {name: fault, type: int, default: )" + std::to_string(line) +
                                                      "}\n");
        course.write("exercises/twice/serial.cpp", R"(
extern "C" void solve(const float* in, float* out, int n, int) {
    for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
})");
    }

    Checked check() const { return check_file("twice", file, "sim", course.inside()); }
};

}  // namespace cugrade
