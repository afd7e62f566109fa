// Tells a fault in an exercise's headers, adapter or inputs from a student's mistake that only shows there.
// The reference kernel decides. A handout or an autograder lacks its source, so they are written only after it has
// passed, and they record the files that it passed with.
#pragma once

#include "grader/course/exercise_files.hpp"
#include "grader/judge/gpu_trial.hpp"

namespace cugrade {

// In the exercise's folder of a handout or an autograder.
constexpr const char* kVerifiedFiles = ".verified-files.yaml";
std::string verified_files_record(const Exercise& exercise, const Spec& spec);

// The paths of the headers and the adapter, for a message. Empty if there are none.
std::string supplied_file_names(const Exercise& exercise, const Spec& spec);

// Whether anything of the exercise's own goes into a run, apart from serial.cpp's answers and random inputs.
bool supplies_code_or_inputs(const Spec& spec);

// Throws a CourseError if the errors in `evidence` are not the student's. `plan` is the one that made the runs.
void rule_out_course_faults(const Exercise& exercise, const Spec& spec, const Evidence& evidence, const Plan& plan,
                            const Compiler& compiler);

// The same for what only a GPU shows, such as a fault in a large case. Call it after run_on_gpu.
void rule_out_course_faults_on_gpu(const Exercise& exercise, const Spec& spec, const GpuKit& kit,
                                   const Evidence& evidence, Plan plan, const Compiler& compiler);

}  // namespace cugrade
