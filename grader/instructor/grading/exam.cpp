#include "grader/instructor/grading/exam.hpp"

#include <algorithm>

#include "grader/instructor/grading/secret_seed.hpp"
#include "grader/judge/engine.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/compile/cache.hpp"

namespace cugrade {

Exam::Exam(Terms terms, const std::vector<std::string>& only)
    : terms_(std::move(terms)), course_(terms_.course), policy_(load_policy(terms_.policy, course_, only)) {
    if (terms_.seed) policy_.seed = terms_.seed;
    set_papers();
}

void Exam::set_papers() {
    papers_.clear();
    for (const AssignedExercise& assigned : policy_.exercises) {
        Paper& paper = papers_.emplace_back(set_paper(assigned, policy_.seed.value_or(1)));
        paper.spec_sha256 = sha256(read_file(paper.exercise.spec()));
        // The simulator's evidence is the first half of `auto`'s, so those two share theirs.
        paper.basis = {.spec = digest_for_running(paper.exercise.spec()),
                       .hidden_cases = assigned.hidden_digest,
                       .materials = exercise_files_digest(paper.exercise, paper.spec, compiler_),
                       .seed = sha256(std::to_string(paper.seed)),
                       .backend = terms_.backend == BackendChoice::Gpu ? "gpu" : "sim",
                       .toolkit = compiler_.toolchain().version,
                       .engine = engine_digest()};
    }
}

void Exam::ensure_seed(const fs::path& file) {
    if (policy_.seed) return;
    policy_.seed = terms_.seed = secret_seed_in(file);
    set_papers();
}

const Paper& Exam::paper(const std::string& name) const {
    const auto found =
        std::find_if(papers_.begin(), papers_.end(), [&](const Paper& paper) { return paper.exercise.name == name; });
    if (found == papers_.end()) throw Error(name + " is not part of this assignment");
    return *found;
}

std::string Exam::source_digest(const fs::path& file) const {
    constexpr size_t kDigits = 32;
    const std::string digest = compiler_.digest(file);
    const bool is_past_limit = digest == file_stamp(file);
    return (is_past_limit ? sha256(read_file(file)) : digest).substr(0, kDigits);
}

Answer Exam::answer(const Paper& paper, const std::string& source) const {
    Basis basis = paper.basis;
    basis.source = source;
    return {paper.exercise.name, source, basis.key()};
}

fs::path Exam::file_of(const Answer& answer) const { return terms_.out.sources() / answer.source / "kernel.cu"; }

}  // namespace cugrade
