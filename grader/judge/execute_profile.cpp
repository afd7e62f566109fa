#include "grader/judge/execute_profile.hpp"

#include <fmt/core.h>

#include "grader/course/exercise_files.hpp"
#include "grader/course/spec/field.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/parallel.hpp"
#include "harness/client/identity.hpp"
#include "harness/client/worker_client.hpp"
#include "harness/compile/cache.hpp"

namespace cugrade {
namespace {

constexpr std::pair<const char*, Estimate Baselines::*> kBaselines[] = {{"reference", &Baselines::reference},
                                                                        {"tuned", &Baselines::tuned}};
constexpr std::pair<const char*, double Estimate::*> kShippedFigures[] = {
    {"us", &Estimate::us}, {"dram_bytes", &Estimate::dram_bytes}, {"flops", &Estimate::flops}};

}  // namespace

ProfileExecutor::ProfileExecutor(const Exercise& exercise, const JudgeContext& context, const Compiler& compiler,
                                 Plan plan)
    : exercise_(exercise), spec_(context.spec), compiler_(compiler), plan_(std::move(plan)) {
    plan_.simulation = Simulation::Profiled;
    plan_.model = model_for_times(context.model);
    plan_.cores = 1;
    plan_.locates_launches = false;
    plan_.cases = {context.profiled.run};
}

Record ProfileExecutor::profile(const Compiled& compiled) const {
    Plan plan = plan_;
    plan.student = compiled.modules;
    for (Program& module : plan.student)
        compiler_.fit_resources(module, static_cast<int>(plan.model.compute_capability));
    return run_cases(plan, compiler_).at(0);
}

Estimate ProfileExecutor::estimate_of(const fs::path& file) const {
    if (!fs::exists(file)) return {};
    const std::string key = fingerprint({engine_digest(), compiler_.toolchain().identity, encode(plan_), spec_.arch,
                                         compiler_.digest(file), exercise_files_digest(exercise_, spec_, compiler_)});
    const fs::path entry = cached("estimate", key, [&](const fs::path& folder) {
        const Compiled compiled = compiler_.compile(submission_of(exercise_, spec_, file));
        const Record record = compiled.modules.empty() ? Record() : profile(compiled);
        if (!record.findings.empty() || has_error(compiled.findings, Kind::Limit))
            throw Error(fmt::format("{} was stopped before its time could be estimated", file.string()));
        write_file(folder / "estimate", encode(record.estimate));
    });
    return decode_estimate(read_file(entry / "estimate"));
}

Baselines ProfileExecutor::shipped_baselines() const {
    Baselines baselines;
    if (!fs::exists(exercise_.folder / kShippedEstimates)) return baselines;
    const Field record = read_yaml(exercise_.folder / kShippedEstimates);
    if (record.at("format").number() != 1) record.at("format").fail("this was written by a newer cugrade.");
    const Field* of_model = record.at("models").find(plan_.model.name);
    if (of_model == nullptr || record.at("case").text() != plan_.cases[0].name) return baselines;
    for (const auto& [answer, estimate] : kBaselines) {
        for (const auto& [key, figure] : kShippedFigures)
            baselines.*estimate.*figure = of_model->at(answer).at(key).number();
    }
    return baselines;
}

Baselines ProfileExecutor::baselines() const {
    if (!fs::exists(exercise_.reference())) return shipped_baselines();
    std::array<Estimate, 2> both;
    in_parallel(both.size(), allowed_cores(), [&](size_t place) {
        both[place] = estimate_of(place == 0 ? exercise_.reference() : exercise_.tuned());
    });
    return {both[0], both[1]};
}

std::string shipped_estimates_record(const Exercise& exercise, JudgeContext context, const Compiler& compiler) {
    std::string record =
        fmt::format("# The estimated times of the exercise's own answers.\nformat: 1\ncase: '{}'\nmodels:\n",
                    context.profiled.run.name);
    const Plan plan = plan_for(exercise, context.spec, compiler);
    for (const DeviceModel& model : known_models()) {
        context.model = model;
        const Baselines baselines = ProfileExecutor(exercise, context, compiler, plan).baselines();
        record += fmt::format("  {}:\n", model.name);
        for (const auto& [answer, estimate] : kBaselines) {
            record += fmt::format("    {}:\n", answer);
            for (const auto& [key, figure] : kShippedFigures)
                record += fmt::format("      {}: {}\n", key, baselines.*estimate.*figure);
        }
    }
    return record;
}

}  // namespace cugrade
