// All that the judge knows of an exercise. With this and a file's runs, its decisions need no I/O.
#pragma once

#include "grader/course/course.hpp"
#include "grader/course/spec/spec.hpp"
#include "harness/plan/plan.hpp"

namespace cugrade {

// What can show that a fault lies in the exercise's own headers, adapter or inputs.
struct CourseFiles {
    bool supplies_code_or_inputs = false;  // If not, no fault can lie there, and the rest is left empty.
    std::string supplied_names;            // The paths of the headers and the adapter, for a message.
    fs::path reference;
    bool has_reference = false;
    bool has_verified_record = false;  // A handout lacks the reference, and records the files that it passed with.
    std::string changed_file;          // One that differs from that record.
    fs::path stub;                     // Empty unless it can be compiled with the supplied code.
};

// Which times an assignment accepts.
struct TimingRules {
    bool counts = true;
    std::string gpu;            // The pinned model, if any.
    std::string wrong_toolkit;  // Why this toolkit's times do not count, if so.

    bool accepts(const std::string& gpu_name) const;
};

struct JudgeContext {
    Spec spec;
    std::vector<SpecCase> cases;
    BackendChoice backend = BackendChoice::Auto;
    std::string exercise_id;
    CourseFiles course;
    TimingRules timing;
    bool is_program = false;  // A program with its own main: one case, no spec and no GPU.
    SpecCase profiled;        // The timed case, if any, for seed 1. So an estimate does not depend on the seed.
    DeviceModel model;        // Its name is empty unless the user chose one.
};

JudgeContext make_context(const Exercise& exercise, Spec spec, uint64_t seed, BackendChoice backend);

// A handout or an autograder is written only after the reference kernel has passed. This file, in the exercise's
// folder there, records the headers and the adapter that it passed with.
constexpr const char* kVerifiedFiles = ".verified-files.yaml";
std::string verified_files_record(const Exercise& exercise, const Spec& spec);

}  // namespace cugrade
