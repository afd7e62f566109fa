// One call of `solve`, with every size and value worked out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/plan/element.hpp"

namespace cugrade {

enum class Role : uint8_t { Scalar, Input, Output, InOut };

// What the compiler needs to know of one of solve's parameters. All but scalars are pointers.
struct Parameter {
    std::string name;
    ElementType type = ElementType::Int32;
    Role role = Role::Scalar;
    bool generated = false;  // serial.cpp's `generate` has the last word on what it starts with.
    bool checked = false;    // It has many right answers, so serial.cpp's `check` judges it.
};

struct Argument : Parameter {
    uint64_t scalar_bits = 0;     // A scalar's bytes, from the low end.
    std::vector<uint64_t> shape;  // Outermost first.
    Values values;                // Of an input, or of an output that does not start poisoned.
    bool poisoned = false;
    Tolerance tolerance;
    std::string file;  // An absolute path, if it starts with a data file's contents in place of `values`.

    bool is_buffer() const { return role != Role::Scalar; }
    bool is_read() const { return role == Role::Input || role == Role::InOut; }
    bool is_written() const { return role == Role::Output || role == Role::InOut; }
    uint64_t elements() const {
        uint64_t count = 1;
        for (const uint64_t extent : shape) count *= extent;
        return count;
    }
    uint64_t bytes() const { return elements() * size_of(type); }
};

struct Case {
    std::string name;  // "n=33", "rows=3, cols=70"
    std::vector<Argument> arguments;
    uint64_t seed = 0;
    bool large = false;          // Too large to simulate or to run serially: the reference kernel says what is right.
    bool sampled = false;        // Large, and the spec says that every element of its outputs has to be written.
    std::vector<int64_t> sizes;  // The variables that solve is not passed, for `generate` and `check`.

    bool has(bool Parameter::*property) const {
        for (const Argument& argument : arguments) {
            if (argument.*property) return true;
        }
        return false;
    }

    uint64_t input_bytes() const {
        uint64_t bytes = 0;
        for (const Argument& argument : arguments) bytes += argument.is_read() ? argument.bytes() : 0;
        return bytes;
    }

    uint64_t elements() const {
        uint64_t count = 0;
        for (const Argument& argument : arguments) count += argument.elements();
        return count;
    }

    // Right but slow code may run out of time on a big case. On a small one, only code that never ends does.
    bool is_big() const {
        constexpr uint64_t kSmallElements = 4096;
        for (const Argument& argument : arguments) {
            if (argument.elements() > kSmallElements) return true;
        }
        return large;
    }
};

}  // namespace cugrade
