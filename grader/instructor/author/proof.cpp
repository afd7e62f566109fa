#include "grader/instructor/author/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "grader/console/parallel.hpp"
#include "grader/console/progress.hpp"
#include "grader/course/stubs.hpp"
#include "grader/instructor/author/claims.hpp"
#include "grader/instructor/author/trivial_outputs.hpp"
#include "harness/base/error.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

// A claim that takes compiling or running to settle.
struct Question {
    size_t proof = 0;
    std::string subject;
    std::function<Claim()> settle;
};

// Throws what the author has to mend before anything can run.
void require_parts(const Course& course, const Exercise& exercise) {
    for (const Exercise& other : course.exercises()) {
        if (other.id == exercise.id && other.name != exercise.name)
            throw Error(fmt::format("{} has the same id, `{}`. Rename one of them.", other.name, other.id));
    }
    const std::pair<fs::path, const char*> parts[] = {{exercise.lesson(), "the lesson"},
                                                      {exercise.kernel(), "the stub that students fill in"},
                                                      {exercise.serial(), "solve as a plain CPU loop"},
                                                      {exercise.reference(), "the reference kernel"}};
    for (const auto& [file, what] : parts) {
        if (!fs::is_regular_file(file)) throw Error(fmt::format("{} is missing. It is {}.", file.string(), what));
    }
}

Claim spec_claim(const Exercise& exercise, const Spec& spec) {
    if (spec.hints.empty()) return {"spec", Standing::Open, "valid, but has no `hints` for `cugrade hint` to give"};
    if (mistakes_in(exercise.solution_folder).empty()) {
        return {"spec", Standing::Open,
                fmt::format("valid, but nothing shows that it catches mistakes. Put some in {}",
                            (exercise.solution_folder / "mistakes").string())};
    }
    return {"spec", Standing::Holds, "valid"};
}

class Prover {
public:
    explicit Prover(const ProofSettings& settings) : settings_(settings), judge_(settings.judge) {}

    std::vector<Question> questions_about(const Exercise& exercise, const Spec& spec) const {
        std::vector<Question> questions;
        const auto ask = [&](const std::string& subject, std::function<Claim()> settle) {
            questions.push_back({.subject = subject, .settle = std::move(settle)});
        };
        ask("reference", [&] { return solution_claim("reference", judge_.check(exercise, exercise.reference())); });
        if (fs::exists(exercise.tuned()))
            ask("tuned.cu", [&] { return solution_claim("tuned.cu", judge_.check(exercise, exercise.tuned())); });
        ask("stub", [&, must_compile = spec.stub_compiles] { return try_stub(exercise, must_compile); });
        ask("cases",
            [&, spec] { return trivial_outputs_claim(exercise, spec, settings_.judge.seed, judge_.compiler()); });
        for (const fs::path& file : mistakes_in(exercise.solution_folder)) {
            const std::string subject = "mistakes" / file.filename();
            ask(subject, [&, file, subject] {
                const Label label = read_label(file);
                // Labels speak of races and the like, which only the simulator finds.
                return mistake_claim(subject, label, judge_.check(exercise, file, {.with_simulator = true}));
            });
        }
        return questions;
    }

private:
    Claim try_stub(const Exercise& exercise, bool must_compile) const {
        const std::string source = read_source(exercise.kernel());
        const bool is_recorded = fs::exists(exercise.stub());
        if (is_recorded && !is_current_stub(exercise, source) && !settings_.update_stubs) {
            return {"stub", Standing::Broken,
                    fmt::format("{} differs from .stub.cu, so it is not `todo`. If it is the new stub, run verify with "
                                "--update-stubs; if it is an answer, `cugrade reset {}` puts the stub back.",
                                exercise.kernel().string(), exercise.id)};
        }
        const ExerciseResult result =
            judge_.check(exercise, exercise.kernel(), {.even_if_stub = true, .with_simulator = true});
        if (!is_recorded && result.verdict == Verdict::Pass)
            return {"stub", Standing::Holds, "ships solved, as a worked example", result};
        const bool is_unchanged = is_recorded && read_source(exercise.stub()) == source;
        const bool records = !is_recorded || settings_.update_stubs;
        Claim claim = stub_claim(result, must_compile, records);
        if (claim.standing != Standing::Holds || is_unchanged) return claim;
        if (!records) {
            return {
                "stub", Standing::Open,
                "only its comments or layout differ from .stub.cu. To hand them out, run verify with --update-stubs",
                result};
        }
        record_stub(exercise);
        claim.says += ". It is now recorded in .stub.cu";
        return claim;
    }

    const ProofSettings settings_;
    const Judge judge_;
};

}  // namespace

Standing Proof::standing() const {
    Standing worst = Standing::Holds;
    for (const Claim& claim : claims) worst = std::max(worst, claim.standing);
    return worst;
}

std::vector<Proof> prove(const Course& course, const std::vector<const Exercise*>& exercises,
                         const ProofSettings& settings) {
    const Prover prover(settings);
    std::vector<Proof> proofs;
    std::vector<Question> questions;
    for (const Exercise* exercise : exercises) {
        Proof& proof = proofs.emplace_back(Proof{exercise});
        try {
            const Spec spec = load_spec(exercise->spec());
            require_parts(course, *exercise);
            proof.claims.push_back(spec_claim(*exercise, spec));
            for (Question& question : prover.questions_about(*exercise, spec))
                questions.emplace_back(std::move(question)).proof = proofs.size() - 1;
        } catch (const Error& error) {
            proof.claims.push_back({"spec", Standing::Broken, error.what()});
        }
    }

    std::vector<Claim> answers(questions.size());
    Progress progress("Verifying", questions.size());
    check_in_parallel(questions.size(), [&](size_t index) {
        const Question& question = questions[index];
        progress.working_on(proofs[question.proof].exercise->name);
        try {
            answers[index] = question.settle();
        } catch (const std::exception& error) {
            answers[index] = {question.subject, Standing::Broken, error.what()};
        }
        progress.advance();
    });
    for (size_t index = 0; index < answers.size(); ++index) {
        std::vector<Claim>& claims = proofs[questions[index].proof].claims;
        // One fault, as in serial.cpp, breaks every claim in the same words.
        const auto repeats = [&](const Claim& earlier) {
            return earlier.standing == Standing::Broken && earlier.says == answers[index].says;
        };
        if (std::none_of(claims.begin(), claims.end(), repeats)) claims.push_back(std::move(answers[index]));
    }
    return proofs;
}

}  // namespace cugrade
