#include "grader/instructor/grading/job.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/client/identity.hpp"
#include "harness/plan/cbor.hpp"

namespace cugrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutFolder, root)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GradingSettings, course, policy, out, backend, why_no_gpu, allow_unconfined,
                                   submissions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, exercise, source, key, disposable)

namespace {

// The engine is the one that this process began with, so an upgrade during a run is noticed too.
const std::string& job_heading() {
    static const std::string heading = "cugrade job, format 2, engine " + engine_digest();
    return heading;
}

}  // namespace

std::vector<std::string> Job::exercises() const {
    std::set<std::string> names;
    for (const Answer& answer : answers) names.insert(answer.exercise);
    return {names.begin(), names.end()};
}

std::string encode(const Job& job) {
    nlohmann::json fields = {{"settings", job.settings},
                             {"answers", job.answers},
                             {"step", job.step},
                             {"gpu", encode(Report{.gpu = job.gpu})}};
    if (job.settings.seed) fields["seed"] = *job.settings.seed;
    return job_heading() + "\n" + to_cbor(fields);
}

Job decode_job(std::string_view bytes, const std::string& name) {
    if (before(bytes, "\n") != job_heading()) {
        throw Error(name +
                    " is not from this version of cugrade. If cugrade was rebuilt or upgraded meanwhile, run the "
                    "command again.");
    }
    try {
        const nlohmann::json fields = nlohmann::json::from_cbor(after(bytes, "\n"));
        Job job{fields.at("settings"), fields.at("answers"), fields.at("step"),
                decode_report(fields.at("gpu").get<std::string>()).gpu};
        if (fields.contains("seed")) job.settings.seed = fields.at("seed").get<uint64_t>();
        return job;
    } catch (const nlohmann::json::exception&) {
        throw Error(name + " is damaged");
    }
}

}  // namespace cugrade
