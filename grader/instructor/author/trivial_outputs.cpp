#include "grader/instructor/author/trivial_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/client/worker_client.hpp"

namespace cugrade {

Claim trivial_outputs_claim(const Exercise& exercise, const Spec& spec, uint64_t seed, const Compiler& compiler) {
    const std::string subject = "cases";
    Plan plan = plan_for(exercise, spec, compiler);
    // An edge case may well have such an answer, as when one element is transposed. All the regular ones must not.
    for (const SpecCase& task : make_cases(spec, seed)) {
        if (task.part == Part::Correctness && !task.run.large) plan.cases.push_back(task.run);
    }
    std::vector<std::string> trivial_outputs = {"0"};
    for (const Parameter& parameter : spec.parameters) {
        if (parameter.role == Role::Input || parameter.role == Role::InOut) trivial_outputs.push_back(parameter.name);
    }
    for (const std::string& trivial_output : trivial_outputs) {
        plan.trivial_output = trivial_output;
        const std::vector<Record> records = run_cases(plan, compiler);
        if (std::any_of(records.begin(), records.end(),
                        [](const Record& record) { return !record.mismatches.empty(); }))
            continue;
        return {subject, Standing::Broken,
                fmt::format("{} is accepted in every small correctness case. Give the inputs other `values`, lower the "
                            "`tolerance`, or make the checker stricter; and see that serial.cpp writes the output.",
                            trivial_output == "0" ? "an output of zeros" : "a copy of `" + trivial_output + "`")};
    }
    return {subject, Standing::Holds, "neither zeros nor a copy of an input pass"};
}

}  // namespace cugrade
