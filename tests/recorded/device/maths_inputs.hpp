#pragma once

#include <cmath>
#include <vector>

// Each is x once, and y once. Large ones reach the slow argument reductions, which use local memory.
inline const std::vector<double> kInputs = {
    0,    -0.0,  1e-40, 1e-7, 0.1,    -0.3,     0.5,  0.999, 1,        -1, 1.5, 2, -2.5, 3.14159265358979,
    7.25, -10.3, 33.3,  88,   1000.5, 123456.7, 1e20, -3e38, INFINITY, NAN};
