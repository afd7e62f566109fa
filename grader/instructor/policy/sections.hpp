// The steps of load_policy. Each throws an Error that names the line at fault.
#pragma once

#include "grader/course/spec/field.hpp"
#include "grader/instructor/policy/policy.hpp"
#include "harness/base/error.hpp"

namespace cugrade {

// What `read` makes of the text, which is the field's or its key. Its Error gets the field's place.
auto read_at(const Field& field, const std::string& text, const auto& read) {
    try {
        return read(text);
    } catch (const Error& error) {
        field.fail(error.what());
    }
}

// The keys `deadline`, `late` and `extensions`.
void read_deadline(const Field& root, Policy& policy);

// `listed` is the key `exercises`, or null. The policy has to know by now whether timing counts.
void read_exercises(const Field* listed, const Course& course, const Names& only, Policy& policy);

}  // namespace cugrade
