// All that a file's evidence depends on. Points are not among it: they are applied each time the evidence is read.
#pragma once

#include <string>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

// Each is a digest or a version.
struct EvidenceKey {
    std::string source;
    std::string spec;
    std::string hidden_cases;
    std::string materials;
    std::string seed;
    std::string backend;
    std::string toolkit;
    std::string engine;

    std::string digest() const;
};

struct EvidenceKeyPart {
    std::string EvidenceKey::*member;
    const char* cause;  // Of a regrade, if it differs.
};

constexpr EvidenceKeyPart kEvidenceKeyParts[] = {
    {&EvidenceKey::source, "the file changed"},
    {&EvidenceKey::spec, "the spec changed"},
    {&EvidenceKey::hidden_cases, "the hidden cases changed"},
    {&EvidenceKey::materials, "the exercise's own code or data changed"},
    {&EvidenceKey::seed, "the seed changed"},
    {&EvidenceKey::backend, "the back end changed"},
    {&EvidenceKey::toolkit, "the toolkit changed"},
    {&EvidenceKey::engine, "cugrade's version changed"},
};

// Of a spec.yaml, less its comments, its layout and the keys that only scoring reads.
std::string digest_for_running(const fs::path& spec);

}  // namespace cugrade
