#include "harness/worker/questions.hpp"

namespace cugrade {
namespace {

constexpr uint64_t kMostQuestionBytes = 128 << 20;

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

void Questions::work_out() {
    uint64_t bytes = 0;
    for (const Case& task : plan_.cases) {
        if (task.large || bytes > kMostQuestionBytes) continue;
        const Question& question = known_.emplace(&task, ask_serial(plan_, task)).first->second;
        for (const Bytes& buffer : question.initial) bytes += 2 * buffer.size();
    }
}

Question Questions::of(const Case& task) const {
    const auto known = known_.find(&task);
    return known != known_.end() ? known->second : ask_serial(plan_, task);
}

}  // namespace cugrade
