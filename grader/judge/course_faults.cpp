#include "grader/judge/course_faults.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/course/spec/field.hpp"
#include "grader/judge/case_findings.hpp"
#include "grader/judge/sample_trial.hpp"
#include "grader/judge/score.hpp"
#include "grader/judge/second_opinion.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/client/worker_client.hpp"
#include "harness/compile/same_code.hpp"
#include "harness/compile/snapshot.hpp"

namespace cugrade {
namespace {

// The headers, the adapter and all that they include, by their paths in the exercise's folder.
std::map<std::string, std::string> supplied_texts(const Exercise& exercise, const Spec& spec) {
    std::map<std::string, std::string> texts;
    for (const auto& [copy, text] : snapshot_of_supplied(submission_of(exercise, spec, {}).supplied, {}).texts)
        texts[fs::path(copy).lexically_relative(kCopyFolder)] = text;
    return texts;
}

std::string file_key(const std::string& name, const std::string& text) {
    return fingerprint({name, code_digest(text)});
}

// Those that cost points, apart from time, which is measured against the reference kernel with the same files.
std::vector<Finding> charged_findings(const Spec& spec, const Evidence& evidence) {
    std::vector<Finding> findings = score(spec, evidence).findings;
    std::erase_if(findings, [](const Finding& finding) {
        return finding.severity != Severity::Error || finding.kind == Kind::TooSlow ||
               finding.kind == Kind::Unsupported;
    });
    return findings;
}

std::string kind_and_place(const Finding& finding) {
    return std::string(name_of(finding.kind)) +
           (finding.where.line == 0 ? "" : fmt::format(" at {}:{}", finding.where.file, finding.where.line));
}

// Simulates one of the exercise's own files in the counted case, and in each case that went wrong in `evidence`.
Evidence simulate_instead(const Submission& submission, const Compiled& compiled, const Spec& spec,
                          const Evidence& evidence, Plan plan, const Compiler& compiler) {
    Evidence again{evidence.cases};
    plan.student = compiled.modules;
    plan.cases.clear();
    bool sample_failed = false;
    const std::vector<JudgedCase> cases = judge_cases(spec, evidence);
    for (size_t index = 0; index < cases.size(); ++index) {
        const SpecCase& task = evidence.cases[index];
        const std::vector<Finding>& findings = cases[index].findings;
        sample_failed = sample_failed || cases[index].was_only_sampled;
        if (task.run.large || (!task.counted && std::none_of(findings.begin(), findings.end(), is_mistake))) continue;
        again.runs.push_back({index, Backend::Simulator});
        plan.cases.push_back(task.run);
    }
    std::vector<Record> records = run_cases(plan, compiler);
    for (size_t place = 0; place < records.size(); ++place) again.runs[place].record = std::move(records[place]);
    take_second_opinion(again, submission, plan, compiler);
    if (sample_failed) try_samples(spec, plan, again, compiler);
    return again;
}

Submission with_supplied_lines(const Exercise& exercise, const Spec& spec, const fs::path& file) {
    Submission submission = submission_of(exercise, spec, file);
    submission.shows_supplied_lines = true;
    return submission;
}

Compiled compile_reference(const Exercise& exercise, const Spec& spec, const Compiler& compiler) {
    Compiled compiled = compiler.compile(with_supplied_lines(exercise, spec, exercise.reference()));
    if (!compiled.modules.empty()) return compiled;
    throw CourseError(fmt::format("the exercise is at fault: its reference kernel {} does not compile:\n{}",
                                  exercise.reference().string(), compiled.findings.at(0).message));
}

void compare_with_reference(const Exercise& exercise, const Spec& spec, const Evidence& evidence,
                            const Evidence& of_reference) {
    const std::vector<Finding> charged = charged_findings(spec, evidence);
    const std::string files = supplied_file_names(exercise, spec);
    for (const Finding& finding : charged_findings(spec, of_reference)) {
        // These spoil no output, so they cannot have caused a finding of another kind.
        const bool stands_alone =
            finding.kind == Kind::Leak || finding.kind == Kind::BrokenRule || !is_mistake(finding);
        if (stands_alone && (files.empty() || !has_error(charged, finding.kind))) continue;
        throw CourseError(
            fmt::format("the exercise is at fault: with {}, even the reference kernel fails ({}). {}\nMend {}, or {}.",
                        finding.case_name, kind_and_place(finding), finding.message,
                        files.empty() ? "the exercise's inputs" : files, exercise.reference().string()));
    }
}

void try_reference(const Exercise& exercise, const Spec& spec, const Evidence& evidence, const Plan& plan,
                   const Compiler& compiler) {
    const Submission reference = with_supplied_lines(exercise, spec, exercise.reference());
    const Compiled compiled = compile_reference(exercise, spec, compiler);
    compare_with_reference(exercise, spec, evidence,
                           simulate_instead(reference, compiled, spec, evidence, plan, compiler));
}

void require_verified_files(const Exercise& exercise, const Spec& spec, const Finding& finding) {
    const Field record = read_yaml(exercise.folder / kVerifiedFiles);
    if (record.at("format").number() != 1) record.at("format").fail("this was written by a newer cugrade.");
    std::set<std::string> verified;
    for (const Field& digest : record.at("digests").items()) verified.insert(digest.text());
    for (const auto& [name, text] : supplied_texts(exercise, spec)) {
        if (verified.contains(file_key(name, text))) continue;
        throw CourseError(fmt::format(
            "the exercise's own {} was changed after it was handed out, so it may be the cause of this {}. If you "
            "changed that file, put it back. If the instructor did, the handout has to be written again.",
            (exercise.folder / name).string(), kind_and_place(finding)));
    }
}

// The stub does next to nothing. So a fault is the exercise's if it lies in none of the student's lines, and the stub
// meets it too, in the exercise's lines. An unset value shows nothing, since a stub leaves values unset.
void try_stub(const Exercise& exercise, const Spec& spec, const Evidence& evidence, const Plan& plan,
              const Compiler& compiler) {
    std::vector<Finding> unplaced = charged_findings(spec, evidence);
    std::erase_if(unplaced, [](const Finding& finding) {
        return finding.where.line != 0 || finding.related.line != 0 || finding.kind == Kind::UninitializedRead ||
               finding.kind == Kind::WrongOutput || finding.kind == Kind::UnwrittenOutput || !is_mistake(finding);
    });
    const Submission stub = with_supplied_lines(exercise, spec, submission_of(exercise, spec, {}).supplied.stub);
    if (unplaced.empty() || stub.supplied.empty() || !spec.stub_compiles || !fs::exists(stub.file)) return;
    const Evidence of_stub = simulate_instead(stub, compiler.compile(stub), spec, evidence, plan, compiler);
    for (const Finding& finding : charged_findings(spec, of_stub)) {
        if (finding.where.line == 0 || finding.where.file == stub.file || !has_error(unplaced, finding.kind)) continue;
        throw CourseError(fmt::format("the exercise is at fault: with {}, its own code fails ({}). {}",
                                      finding.case_name, kind_and_place(finding), finding.message));
    }
}

}  // namespace

std::string verified_files_record(const Exercise& exercise, const Spec& spec) {
    std::string record = "# The headers and the adapter that the reference kernel passed with.\nformat: 1\ndigests:\n";
    for (const auto& [name, text] : supplied_texts(exercise, spec))
        record += fmt::format("  - '{}'\n", file_key(name, text));
    return record;
}

std::string supplied_file_names(const Exercise& exercise, const Spec& spec) {
    std::vector<std::string> names;
    for (const auto& [name, text] : supplied_texts(exercise, spec)) names.push_back(exercise.folder / name);
    return join(names, ", ");
}

bool supplies_code_or_inputs(const Spec& spec) {
    return !spec.headers.empty() || !spec.adapter.empty() || !data_files_of(spec).empty() ||
           std::any_of(spec.parameters.begin(), spec.parameters.end(),
                       [](const Parameter& one) { return one.generated; });
}

void rule_out_course_faults(const Exercise& exercise, const Spec& spec, const Evidence& evidence, const Plan& plan,
                            const Compiler& compiler) {
    if (!supplies_code_or_inputs(spec)) return;
    const std::vector<Finding> charged = charged_findings(spec, evidence);
    if (charged.empty()) return;
    if (fs::exists(exercise.reference())) return try_reference(exercise, spec, evidence, plan, compiler);
    if (fs::exists(exercise.folder / kVerifiedFiles)) return require_verified_files(exercise, spec, charged[0]);
    try_stub(exercise, spec, evidence, plan, compiler);
}

void rule_out_course_faults_on_gpu(const Exercise& exercise, const Spec& spec, const GpuKit& kit,
                                   const Evidence& evidence, Plan plan, const Compiler& compiler) {
    if (!supplies_code_or_inputs(spec) || is_right_so_far(spec, evidence)) return;
    if (fs::exists(exercise.reference())) {
        plan.student = compile_reference(exercise, spec, compiler).modules;
    } else {
        rule_out_course_faults(exercise, spec, evidence, plan, compiler);
        plan.student = kit.reference;  // The handout's compiled one. With no cubin, this toolkit is too old for it.
        if (plan.student.empty() || plan.student[0].cubin.empty()) return;
    }
    Evidence of_reference{evidence.cases};
    run_on_gpu(kit, spec, plan, of_reference, compiler);
    compare_with_reference(exercise, spec, evidence, of_reference);
}

}  // namespace cugrade
