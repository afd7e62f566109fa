#include "grader/instructor/grading/reproduce.hpp"

#include "grader/console/terminal.hpp"
#include "grader/instructor/grading/machine.hpp"
#include "grader/instructor/grading/step.hpp"
#include "grader/instructor/grading/verdicts.hpp"
#include "grader/report/command_text.hpp"
#include "harness/base/error.hpp"

namespace cugrade {
namespace {

// In a build tree, or installed.
std::string front_program() {
    const fs::path prefix = support_folder().parent_path().parent_path();
    for (const fs::path& program : {prefix / "cugrade", prefix / "bin/cugrade"}) {
        if (fs::is_regular_file(program)) return program;
    }
    return "cugrade";
}

ExerciseResult judge_afresh(const Exam& exam, const Paper& paper, const fs::path& file) {
    if (const std::optional<Judgement> on_sight = judge_on_sight(paper, exam.policy(), file)) return on_sight->result;
    const Cards cards = find_cards(exam);
    if (!cards.cards.empty()) ::setenv(kVisibleDevices, cards.cards[0].visible_as.c_str(), 1);
    const GpuInfo& gpu = cards.cards.empty() ? cards.absence : cards.cards[0].info;
    Hearing hearing = hear(exam, paper, file, gpu);
    if (may_be_chance(hearing)) hearing = following(hearing, hear(exam, paper, file, gpu));
    return judge_hearing(paper, exam.policy(), std::move(hearing)).result;
}

}  // namespace

std::string reproducing_command(const Exam& exam, const Answer& answer, BackendChoice backend) {
    const Terms& terms = exam.terms();
    std::vector<std::string> words = {front_program(), "grade",         "--reproduce", exam.file_of(answer),
                                      "--exercise",    answer.exercise, "--course",    terms.course};
    if (!terms.policy.empty()) words.insert(words.end(), {"--policy", terms.policy});
    if (terms.seed) words.insert(words.end(), {"--seed", std::to_string(*terms.seed)});
    if (backend != BackendChoice::Auto)
        words.insert(words.end(), {"--backend", backend == BackendChoice::Gpu ? "gpu" : "sim"});
    if (terms.allow_unconfined) words.emplace_back("--allow-unconfined");
    return typed_line(words);
}

int reproduce(const Exam& exam, const fs::path& file, bool as_json) {
    if (exam.papers().size() != 1) throw Error("--reproduce judges one exercise's file, so name it with --exercise.");
    insist_on_confinement(exam);
    ExerciseResult result = judge_afresh(exam, exam.papers()[0], file);
    result.file = file;
    // With a lesson, a failure is followed by commands that this program lacks, and that know no hidden case.
    if (result.verdict == Verdict::Todo) result.lesson = exam.papers()[0].exercise.lesson();
    if (!result.error.empty()) complain(result.error);
    print(stdout, as_json ? json_report({result}) : text_report({result}, style_for(stdout)));
    if (result.verdict == Verdict::Error) return kCouldNotJudge;
    return result.verdict == Verdict::Fail || result.verdict == Verdict::Slow ? kSomethingFailed : kNothingFailed;
}

}  // namespace cugrade
