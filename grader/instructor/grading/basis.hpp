// All that a file's evidence depends on. Points are not among it: they are applied each time the evidence is read.
#pragma once

#include <string>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

// Each is a digest or a version.
struct Basis {
    std::string source;
    std::string spec;
    std::string hidden_cases;
    std::string materials;
    std::string seed;
    std::string backend;
    std::string toolkit;
    std::string engine;

    std::string key() const;
};

struct BasisPart {
    std::string Basis::*member;
    const char* cause;  // Of a regrade, if it differs.
};

constexpr BasisPart kBasisParts[] = {
    {&Basis::source, "the file changed"},
    {&Basis::spec, "the spec changed"},
    {&Basis::hidden_cases, "the hidden cases changed"},
    {&Basis::materials, "the exercise's own code or data changed"},
    {&Basis::seed, "the seed changed"},
    {&Basis::backend, "the back end changed"},
    {&Basis::toolkit, "the toolkit changed"},
    {&Basis::engine, "cugrade's version changed"},
};

// Of a spec.yaml, less its comments, its layout and the keys that only scoring reads.
std::string digest_for_running(const fs::path& spec);

}  // namespace cugrade
