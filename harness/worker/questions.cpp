#include "harness/worker/questions.hpp"

namespace cugrade {
namespace {

constexpr uint64_t kMostQuestionBytes = 128 << 20;

std::string question_key(const Plan& plan, const Case& task) {
    return encode(Plan{.cases = {task}, .serial_library = plan.serial_library});
}

// Even if the student's code will not finish: inputs that serial.cpp cannot take are not the student's fault.
Question ask_serial(const Plan& plan, const Case& task) {
    const Serial serial(plan.serial_library);
    Question question{serial.start(task)};
    if (task.large) return question;
    question.expected = question.initial;
    serial.solve(task, question.expected);
    return question;
}

}  // namespace

void Questions::work_out(const Plan& plan) {
    for (const Case& task : plan.cases) {
        const std::string key = question_key(plan, task);
        if (task.large || bytes_ > kMostQuestionBytes || known_.contains(key)) continue;
        const Question& question = known_.emplace(key, ask_serial(plan, task)).first->second;
        for (const Bytes& buffer : question.initial) bytes_ += 2 * buffer.size();
    }
}

Question Questions::of(const Plan& plan, const Case& task) const {
    const auto known = known_.empty() ? known_.end() : known_.find(question_key(plan, task));
    return known != known_.end() ? known->second : ask_serial(plan, task);
}

}  // namespace cugrade
