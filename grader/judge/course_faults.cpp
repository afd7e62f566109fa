#include "grader/judge/course_faults.hpp"

#include <fmt/core.h>

namespace cugrade {
namespace {

// Those that cost points, apart from time, which is measured against the reference kernel with the same files.
// The compiler has its own way to tell whose fault a failure to compile is.
std::vector<Finding> charged_findings(const Diagnosis& diagnosis) {
    if (std::ranges::none_of(diagnosis.cases, &CaseDiagnosis::ran)) return {};
    std::vector<Finding> findings = diagnosis.findings;
    std::erase_if(findings, [](const Finding& finding) {
        return !is_error(finding) || is_not_judged(finding) || finding.kind == Kind::TooSlow;
    });
    return findings;
}

// Those in none of the student's lines. A stub leaves values unset and outputs wrong, so it shows nothing about those.
std::vector<Finding> findings_that_a_stub_could_explain(const Diagnosis& diagnosis) {
    std::vector<Finding> findings = charged_findings(diagnosis);
    std::erase_if(findings, [](const Finding& finding) {
        return finding.where.line != 0 || finding.related.line != 0 || !is_mistake(finding) ||
               has_trait(finding.kind, kUnsetValue | kBadOutput);
    });
    return findings;
}

std::string kind_and_place(const Finding& finding) {
    return std::string(name_of(finding.kind)) +
           (finding.where.line == 0 ? "" : fmt::format(" at {}:{}", finding.where.file, finding.where.line));
}

}  // namespace

std::optional<Subject> subject_to_compare(const JudgeContext& context, const Diagnosis& of_student) {
    const CourseFiles& course = context.course;
    if (charged_findings(of_student).empty() || course.has_verified_record) return std::nullopt;
    if (course.has_reference) return Subject::Reference;
    if (course.stub.empty() || findings_that_a_stub_could_explain(of_student).empty()) return std::nullopt;
    return Subject::Stub;
}

std::string find_course_fault(const JudgeContext& context, const CurrentRuns& runs, const Diagnosis& of_student) {
    const CourseFiles& course = context.course;
    const std::vector<Finding> charged = charged_findings(of_student);
    if (charged.empty() || !course.supplies_code_or_inputs) return "";
    if (!course.changed_file.empty()) {
        return fmt::format(
            "the exercise's own {} was changed after it was handed out, so it may be the cause of this {}. If you "
            "changed that file, put it back. If the instructor did, the handout has to be written again.",
            course.changed_file, kind_and_place(charged[0]));
    }

    const auto charged_to = [&](Subject subject) {
        return charged_findings(diagnose(context.spec, evidence_of(context, runs, subject)));
    };
    for (const Finding& finding : charged_to(Subject::Reference)) {
        if (has_trait(finding.kind, kNoEffect) && (course.supplied_names.empty() || !has_error(charged, finding.kind)))
            continue;
        return fmt::format(
            "the exercise is at fault: with {}, even the reference kernel fails ({}). {}\nMend {}, or {}.",
            finding.case_name, kind_and_place(finding), finding.message,
            course.supplied_names.empty() ? "the exercise's inputs" : course.supplied_names, course.reference.string());
    }
    // The stub does next to nothing. So a fault is the exercise's if the stub meets it too, in the exercise's lines.
    for (const Finding& finding : charged_to(Subject::Stub)) {
        if (finding.where.line == 0 || finding.where.file == course.stub ||
            !has_error(findings_that_a_stub_could_explain(of_student), finding.kind))
            continue;
        return fmt::format("the exercise is at fault: with {}, its own code fails ({}). {}", finding.case_name,
                           kind_and_place(finding), finding.message);
    }
    return "";
}

}  // namespace cugrade
