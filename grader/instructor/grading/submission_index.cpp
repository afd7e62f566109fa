#include "grader/instructor/grading/submission_index.hpp"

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

bool is_whole_copy(const GradingRun& grading, const Answer& answer) {
    try {
        return grading.source_digest(grading.file_of(answer)) == answer.source;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

SubmissionIndex::SubmissionIndex(const GradingRun& grading, const std::vector<Student>& students) : grading_(grading) {
    for (const PreparedExercise& prepared : grading.exercises()) {
        published_[prepared.exercise.name] = read_published_keys(published_keys_of(prepared));
        for (const Student& student : students) {
            const auto add = [&](const std::map<std::string, HandedIn>& files, const std::string& whose) {
                const auto file = files.find(prepared.exercise.id);
                if (file == files.end()) return;
                Seat seat = seat_for(prepared, file->second);
                seat.student = whose;
                seats_.try_emplace({prepared.exercise.name, file->second.file}, std::move(seat));
            };
            add(student.files, student.id);
            for (const Assumption& assumption : student.assumptions) {
                for (const Reading& reading : assumption.others) add(reading.files, "");
            }
        }
    }
}

SubmissionIndex::Seat SubmissionIndex::seat_for(const PreparedExercise& prepared, const HandedIn& handed_in) const {
    const bool runs = !judge_on_sight(prepared, grading_.policy(), handed_in.file);
    const Answer answer = grading_.answer(prepared, runs ? grading_.source_digest(handed_in.file) : handed_in.sha256);
    if (runs ? !is_whole_copy(grading_, answer) : !fs::exists(grading_.file_of(answer)))
        copy_with_headers(handed_in.file, grading_.file_of(answer));
    return {answer, runs};
}

std::vector<Answer> SubmissionIndex::answers() const {
    std::vector<Answer> answers;
    std::set<std::string> keys;
    std::map<std::string, int> users;  // Of each source. A program that two of them could share stays in the cache.
    for (const auto& [whose, seat] : seats_) {
        if (!seat.runs || !keys.insert(seat.answer.key).second) continue;
        answers.push_back(seat.answer);
        ++users[seat.answer.source];
    }
    if (answers.size() <= kMostProgramsKept) return answers;
    for (const PreparedExercise& prepared : grading_.exercises()) {
        for (const fs::path& solution : {prepared.exercise.reference(), prepared.exercise.tuned()}) {
            if (fs::exists(solution)) ++users[grading_.source_digest(solution)];
        }
    }
    for (size_t index = kMostProgramsKept; index < answers.size(); ++index)
        answers[index].disposable = users[answers[index].source] == 1;
    return answers;
}

FileResult SubmissionIndex::assess(const Student& student, const Exercise& exercise, const HandedIn& file) const {
    const PreparedExercise& prepared = grading_.exercise(exercise.name);
    const auto& [answer, runs, whose] = seats_.at({exercise.name, file.file});
    Attempt attempt;
    if (runs) attempt = attempts_.find(answer).value_or(Attempt{.error = "it has not been run"});
    const std::optional<FileResult> on_sight =
        runs ? std::nullopt : judge_on_sight(prepared, grading_.policy(), file.file);
    const Evidence& evidence = attempt.evidence;
    const bool used_gpu = !evidence.gpu_name.empty();
    const std::string device = used_gpu ? evidence.gpu_name : evidence.runs.empty() ? "" : "simulator";
    const bool was_simulated = !used_gpu && !evidence.runs.empty();

    const PublishedKeys& published_keys = published_.at(exercise.name);
    const auto before = published_keys.find(student.id);
    const std::string cause =
        before != published_keys.end()
            ? cause_of_change(before->second, published_key_of(prepared, answer, attempt.stamp), attempt.cause)
        : published_keys.empty() ? ""
                                 : "a file was handed in";
    {
        const std::lock_guard lock(mutex_);
        stamps_[answer.key] = attempt.stamp;
    }
    FileResult assessment = on_sight ? *on_sight : judge_attempt(prepared, grading_.policy(), attempt);
    assessment.device = device;
    assessment.cause = cause;
    const BackendChoice backend = grading_.settings().backend;
    assessment.reproduce = reproducing_command(grading_, answer,
                                               was_simulated                               ? BackendChoice::Simulator
                                               : used_gpu && backend != BackendChoice::Gpu ? BackendChoice::Auto
                                                                                           : backend);
    return assessment;
}

void SubmissionIndex::record_as_published() const {
    const std::lock_guard lock(mutex_);
    for (const PreparedExercise& prepared : grading_.exercises()) {
        PublishedKeys published_keys;
        for (const auto& [whose, seat] : seats_) {
            if (whose.first == prepared.exercise.name && !seat.student.empty())
                published_keys[seat.student] = published_key_of(prepared, seat.answer, stamps_[seat.answer.key]);
        }
        write_published_keys(published_keys_of(prepared), published_keys);
    }
}

PublishedKey SubmissionIndex::published_key_of(const PreparedExercise& prepared, const Answer& answer,
                                               const std::string& stamp) const {
    PublishedKey published{prepared.key, fingerprint({grading_.policy().gpu, grading_.policy().toolkit}), stamp};
    published.key.source = answer.source;
    return published;
}

fs::path SubmissionIndex::published_keys_of(const PreparedExercise& prepared) const {
    return grading_.settings().out.published() / (prepared.exercise.id + ".tsv");
}

}  // namespace cugrade
