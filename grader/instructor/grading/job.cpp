#include "grader/instructor/grading/job.hpp"

#include "grader/judge/engine.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// The engine is the one that this process began with, so an upgrade during a run is noticed too.
const std::string& order_heading() {
    static const std::string heading = "cugrade job, format 2, engine " + engine_digest();
    return heading;
}

// Words end in a zero byte, which no path holds.
struct JobWriter {
    std::string bytes;

    void operator()(const std::string& word) { bytes += word + '\0'; }
    void operator()(const fs::path& path) { (*this)(path.string()); }
    void operator()(const std::optional<uint64_t>& number) { (*this)(number ? std::to_string(*number) : ""); }
    template <class Number>
    void operator()(const Number& number) {
        (*this)(std::to_string(static_cast<uint64_t>(number)));
    }
};

struct JobReader {
    std::vector<std::string> words;
    size_t next = 0;

    const std::string& word() { return words.at(next++); }
    void operator()(std::string& text) { text = word(); }
    void operator()(fs::path& path) { path = word(); }
    void operator()(std::optional<uint64_t>& number) {
        if (const std::string& text = word(); !text.empty()) number = std::stoull(text);
    }
    template <class Number>
    void operator()(Number& number) {
        number = static_cast<Number>(std::stoull(word()));
    }
};

template <class Carrier>
void carry_order(Carrier& carry, Job& job) {
    const auto all = [&](auto&... values) { (carry(values), ...); };
    GradingSettings& settings = job.settings;
    all(settings.course, settings.policy, settings.out.root, settings.seed, settings.backend, settings.why_no_gpu,
        settings.allow_unconfined, settings.submissions);
    GpuInfo& gpu = job.gpu;
    size_t count = job.answers.size();
    all(job.step, gpu.name, gpu.problem, gpu.compute_capability, gpu.may_recover, count);
    job.answers.resize(count);
    for (Answer& answer : job.answers) all(answer.exercise, answer.source, answer.key, answer.disposable);
}

}  // namespace

std::vector<std::string> Job::exercises() const {
    std::set<std::string> names;
    for (const Answer& answer : answers) names.insert(answer.exercise);
    return {names.begin(), names.end()};
}

std::string encode(const Job& job) {
    JobWriter writer;
    writer(order_heading());
    Job copy = job;
    carry_order(writer, copy);
    return writer.bytes;
}

Job decode_job(std::string_view bytes, const std::string& name) {
    JobReader reader{split(bytes, '\0')};
    if (reader.word() != order_heading())
        throw Error(name +
                    " is not from this version of cugrade. If cugrade was rebuilt or upgraded meanwhile, run the "
                    "command again.");
    Job job;
    try {
        carry_order(reader, job);
    } catch (const std::logic_error&) {
        throw Error(name + " is damaged");
    }
    return job;
}

}  // namespace cugrade
