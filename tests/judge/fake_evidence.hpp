// Made-up evidence. It starts as that of a faultless submission, and a test adds the faults.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "grader/judge/diagnose.hpp"
#include "grader/judge/pipeline.hpp"
#include "harness/base/error.hpp"
#include "harness/sandbox/scratch.hpp"
#include "tests/support/editing.hpp"

namespace cugrade {

// Each correctness case is worth 2 points and each boundary 1. Only n=5000 and the timed case are big.
inline constexpr std::string_view kCopySpec = R"(format: 1
title: Copy
arguments:
  - {name: a, type: float, role: input, shape: [n]}
  - {name: c, type: float, role: output, shape: [n]}
  - {name: n, type: int}
correctness:
  points: 4
  cases:
    - {n: [256, 1000]}
boundaries:
  points: 3
  cases:
    - {n: [1, 33, 5000]}
efficiency:
  points: 1
  case: {n: 2048}
  limits:
    - {measure: active_lanes, at_least: 20, hint: Fill the warps.}
timing:
  points: 2
  case: {n: 1000000}
  max_ratio: 1.5
  zero_ratio: 3.5
  max_us: {H100: 400, H100 NVL: 200}
  bytes: 8 * n
  flops: n
)";

constexpr int kCountedSize = 2048;
constexpr int kTimedSize = 1'000'000;

inline std::string copy_spec_with(std::string_view more) { return std::string(kCopySpec).append(more); }

inline Finding finding_at(Kind kind, int line = 0, Severity severity = Severity::Error) {
    return {.kind = kind, .severity = severity, .message = "What happened.", .where = {"kernel.cu", line}};
}

inline Record faultless_record(const Case& task, Backend backend) {
    const auto blocks = static_cast<uint32_t>((task.arguments[0].elements() + 255) / 256);
    Record made{.returned = true};
    made.launches = {{{"copy", {blocks, 1, 1}, {256, 1, 1}, true}}, 1, blocks, uint64_t{blocks} * 256, 256};
    const Counts counted{.instructions = 100, .active_lanes = 3200, .global_load_bytes = task.arguments[0].bytes()};
    if (backend == Backend::Simulator) made.counters.lines = {{{"kernel.cu", 5}, counted}};
    return made;
}

inline Mismatch wrong_element() { return {.argument = "c", .wrong = {1, 0, 0}, .actual = "1", .expected = "2"}; }

struct FakeEvidence {
    Spec spec;
    Evidence evidence;

    // With no GPU.
    explicit FakeEvidence(std::string_view spec_text = kCopySpec) {
        const LockedFolder folder;
        write_file(folder.path() / "spec.yaml", spec_text);
        spec = load_spec(folder.path() / "spec.yaml");
        evidence = {.cases = make_cases(spec, 1), .why_no_gpu = "there is no GPU"};
        run_all(Backend::Simulator);
    }

    void add_gpu(double student_us, const std::string& name = "Tesla T4") {
        run_all(Backend::Gpu);
        evidence.gpu_name = name;
        record(kTimedSize, Backend::Gpu).times = {{student_us}, {100}};
    }

    Record& record(int n, Backend backend = Backend::Simulator) {
        for (CaseRun& run : evidence.runs) {
            if (run.backend == backend && evidence.cases[run.case_index].run.name == "n=" + std::to_string(n))
                return run.record;
        }
        throw Error("no such run");
    }

    Counts& counts() { return record(kCountedSize).counters.lines.at(0).counts; }

    void find(int n, const Finding& finding) { record(n).findings.push_back(finding); }
    void find_everywhere(const Finding& finding) {
        for (CaseRun& run : evidence.runs) run.record.findings.push_back(finding);
    }
    void answer_wrongly(int n, Backend backend = Backend::Simulator) {
        record(n, backend).mismatches.push_back(wrong_element());
    }
    void cut_short(int n, Kind kind, Backend backend = Backend::Simulator) {
        record(n, backend) = {.findings = {finding_at(kind)}};
    }

    ExerciseResult result() const { return result_of(spec, evidence); }

private:
    void run_all(Backend backend) {
        for (size_t index = 0; index < evidence.cases.size(); ++index) {
            const Case& task = evidence.cases[index].run;
            if (task.large && backend == Backend::Simulator) continue;
            evidence.runs.push_back({index, backend, faultless_record(task, backend)});
        }
    }
};

inline const PartResult& part_of(const ExerciseResult& result, Part which) {
    for (const PartResult& part : result.parts) {
        if (part.part == which) return part;
    }
    throw Error("no such part");
}

// "out-of-bounds leak?", where the question mark is a warning's.
inline std::string kinds_in(const ExerciseResult& result) {
    std::string text;
    for (const Finding& finding : result.findings) {
        text.append(text.empty() ? "" : " ").append(name_of(finding.kind));
        if (finding.severity == Severity::Warning) text += '?';
    }
    return text;
}

}  // namespace cugrade
