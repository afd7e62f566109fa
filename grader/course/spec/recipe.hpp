// Arguments and cases as a spec gives them: with expressions, before any seed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/spec/expression.hpp"
#include "harness/plan/case.hpp"

namespace cugrade {

enum class Part : uint8_t { Correctness, Boundaries, Efficiency, Timing };

// A single value is a range whose ends are the same expression.
struct ValuesSpec {
    Expression min;
    Expression max;
    bool whole = false;
    bool nonzero = false;
    std::optional<Expression> abs_sum_at_most;
    std::optional<Expression> fractions_up_to;
};

struct DataFile {
    std::string path;    // From the working directory.
    std::string origin;  // FILE:LINE: KEY
    uint64_t bytes = 0;  // Of its elements in memory.
};

struct ArgumentSpec : Parameter {
    std::vector<Expression> shape;
    std::optional<ValuesSpec> values;  // None for a poisoned output, and for a scalar that every case must give.
    bool is_default = false;           // A scalar's `values` stand for its `default`.
    Expression absolute_tolerance;
    Expression relative_tolerance;
    std::optional<DataFile> file;  // For each case that names none.
};

// How one case gets one variable.
struct Assignment {
    std::string name;
    ElementType type = ElementType::Int64;
    ValuesSpec values;
};

struct CaseSpec {
    Part part = Part::Correctness;
    std::string origin;                   // FILE:LINE: KEY
    std::vector<Assignment> assignments;  // Each needs only those before it.
    std::vector<std::string> shown;       // The variables in the case's name.
    bool large = false;
    bool sampled = false;
    bool counted = false;
    std::map<std::string, DataFile> files;  // Those that the case itself names, by argument.
};

}  // namespace cugrade
