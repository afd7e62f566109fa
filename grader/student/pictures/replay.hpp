// Runs small cases of a judged file once more on the simulator, this time with a trace.
#pragma once

#include "grader/course/course.hpp"
#include "grader/judge/result.hpp"
#include "harness/compile/compiler.hpp"
#include "harness/plan/trace.hpp"

namespace cugrade {

struct Replay {
    Case task;
    Record record;
    RunTrace trace;
};

class Replayer {
public:
    Replayer(const Exercise& exercise, const Spec& spec, const ExerciseResult& result, const Compiler& compiler);

    // The student's own files; none if they did not compile.
    std::vector<std::string> sources() const;

    // Nothing if there is no such case, or if it is too large to simulate.
    std::optional<Replay> case_named(const std::string& name) const;
    // A limit that is missed at the timed size is shown in the small case that the spec has for counting.
    std::optional<Replay> case_of(const Finding& finding) const;
    // The case that shows best what is wrong with the output, if any does. The leading finding's comes first, but that
    // is the smallest, and one element makes no picture.
    std::optional<Replay> clearest_case() const;
    // Large enough for several blocks, and small enough to see every element.
    std::optional<Replay> typical_case() const;

private:
    std::vector<Replay> run(std::vector<Case> cases) const;

    const ExerciseResult& result_;
    const Compiler& compiler_;
    std::vector<Case> cases_;  // The smallest first.
    std::string counted_case_;
    Plan plan_;
};

}  // namespace cugrade
