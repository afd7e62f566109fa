#include "grader/instructor/grading/evidence_key.hpp"

#include "grader/course/spec/field.hpp"
#include "harness/base/hash.hpp"

namespace cugrade {
namespace {

// Any other key, also one that is added later, is taken to change what runs.
constexpr std::string_view kScoringKeys[] = {
    "/title",
    "/hints",
    "/finding_hints",
    "/deductions",
    "/stub_compiles",
    "/rules/deduction",
    "/rules/hint",
    "/rules/says",
    "/correctness/points",
    "/boundaries/points",
    "/efficiency/points",
    "/efficiency/limits",
    "/efficiency/max_estimate_ratio",
    "/timing/points",
    "/timing/max_us",
    "/timing/bytes",
    "/timing/flops",
};

}  // namespace

std::string EvidenceKey::digest() const {
    constexpr size_t kDigits = 32;
    std::vector<std::string> parts;
    for (const EvidenceKeyPart& part : kEvidenceKeyParts) parts.push_back(this->*part.member);
    return fingerprint(parts).substr(0, kDigits);
}

std::string digest_for_running(const fs::path& spec) { return digest_of(read_yaml(spec), kScoringKeys); }

}  // namespace cugrade
