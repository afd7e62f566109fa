#include "grader/instructor/grading/roll.hpp"

#include "grader/instructor/grading/reproduce.hpp"
#include "grader/instructor/grading/verdicts.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"

namespace cugrade {
namespace {

// A program takes about 1 MB. Beyond so many, each leaves the compile cache once it has been judged.
constexpr size_t kMostProgramsKept = 256;

// The file comes last, so where it is, its headers are too.
void copy_with_headers(const fs::path& file, const fs::path& copy) {
    const fs::path folder = file.parent_path();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path() != file)
            write_file(copy.parent_path() / entry.path().lexically_relative(folder), read_file(entry.path()));
    }
    write_file(copy, read_file(file));
}

bool is_whole_copy(const Exam& exam, const Answer& answer) {
    try {
        return exam.source_digest(exam.file_of(answer)) == answer.source;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Roll::Roll(const Exam& exam, const std::vector<Student>& students) : exam_(exam) {
    for (const Paper& paper : exam.papers()) {
        published_[paper.exercise.name] = read_ledger(ledger_of(paper));
        for (const Student& student : students) {
            const auto add = [&](const std::map<std::string, HandedIn>& files, const std::string& whose) {
                const auto file = files.find(paper.exercise.id);
                if (file == files.end()) return;
                Seat seat = seat_for(paper, file->second);
                seat.student = whose;
                seats_.try_emplace({paper.exercise.name, file->second.file}, std::move(seat));
            };
            add(student.files, student.id);
            for (const Assumption& assumption : student.assumptions) {
                for (const Reading& reading : assumption.others) add(reading.files, "");
            }
        }
    }
}

Roll::Seat Roll::seat_for(const Paper& paper, const HandedIn& handed_in) const {
    const bool runs = !judge_on_sight(paper, exam_.policy(), handed_in.file);
    const Answer answer = exam_.answer(paper, runs ? exam_.source_digest(handed_in.file) : handed_in.sha256);
    if (runs ? !is_whole_copy(exam_, answer) : !fs::exists(exam_.file_of(answer)))
        copy_with_headers(handed_in.file, exam_.file_of(answer));
    return {answer, runs};
}

std::vector<Answer> Roll::answers() const {
    std::vector<Answer> answers;
    std::set<std::string> keys;
    std::map<std::string, int> users;  // Of each source. A program that two of them could share stays in the cache.
    for (const auto& [whose, seat] : seats_) {
        if (!seat.runs || !keys.insert(seat.answer.key).second) continue;
        answers.push_back(seat.answer);
        ++users[seat.answer.source];
    }
    if (answers.size() <= kMostProgramsKept) return answers;
    for (const Paper& paper : exam_.papers()) {
        for (const fs::path& solution : {paper.exercise.reference(), paper.exercise.tuned()}) {
            if (fs::exists(solution)) ++users[exam_.source_digest(solution)];
        }
    }
    for (size_t index = kMostProgramsKept; index < answers.size(); ++index)
        answers[index].disposable = users[answers[index].source] == 1;
    return answers;
}

Judgement Roll::assess(const Student& student, const Exercise& exercise, const HandedIn& file) const {
    const Paper& paper = exam_.paper(exercise.name);
    const auto& [answer, runs, whose] = seats_.at({exercise.name, file.file});
    Hearing hearing;
    if (runs) hearing = hearings_.find(answer).value_or(Hearing{.error = "it has not been run"});
    const std::optional<Judgement> on_sight = runs ? std::nullopt : judge_on_sight(paper, exam_.policy(), file.file);
    const Evidence& evidence = hearing.evidence;
    const bool used_gpu = !evidence.gpu_name.empty();
    const std::string device = used_gpu ? evidence.gpu_name : evidence.runs.empty() ? "" : "simulator";
    const bool was_simulated = !used_gpu && !evidence.runs.empty();

    const Ledger& ledger = published_.at(exercise.name);
    const auto before = ledger.find(student.id);
    const std::string cause =
        before != ledger.end()
            ? cause_of_change(before->second, footing_of(paper, answer, hearing.stamp), hearing.cause)
        : ledger.empty() ? ""
                         : "a file was handed in";
    {
        const std::lock_guard lock(mutex_);
        stamps_[answer.key] = hearing.stamp;
    }
    Judgement assessment = on_sight ? *on_sight : judge_hearing(paper, exam_.policy(), hearing);
    assessment.device = device;
    assessment.cause = cause;
    const BackendChoice backend = exam_.terms().backend;
    assessment.reproduce = reproducing_command(exam_, answer,
                                               was_simulated                               ? BackendChoice::Simulator
                                               : used_gpu && backend != BackendChoice::Gpu ? BackendChoice::Auto
                                                                                           : backend);
    return assessment;
}

void Roll::record_as_published() const {
    const std::lock_guard lock(mutex_);
    for (const Paper& paper : exam_.papers()) {
        Ledger ledger;
        for (const auto& [whose, seat] : seats_) {
            if (whose.first == paper.exercise.name && !seat.student.empty())
                ledger[seat.student] = footing_of(paper, seat.answer, stamps_[seat.answer.key]);
        }
        write_ledger(ledger_of(paper), ledger);
    }
}

Footing Roll::footing_of(const Paper& paper, const Answer& answer, const std::string& stamp) const {
    Footing footing{paper.basis, fingerprint({exam_.policy().gpu, exam_.policy().toolkit}), stamp};
    footing.basis.source = answer.source;
    return footing;
}

fs::path Roll::ledger_of(const Paper& paper) const {
    return exam_.terms().out.published() / (paper.exercise.id + ".tsv");
}

}  // namespace cugrade
