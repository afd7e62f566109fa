#include "grader/instructor/submissions/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr std::array kCodeExtensions = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".txt", ".ipynb"};
constexpr std::array kNoCodeExtensions = {".pdf", ".png",  ".jpg",  ".jpeg", ".md",
                                          ".csv", ".json", ".yaml", ".yml",  ".log"};
constexpr std::array kProjectFiles = {"CMakeLists", "Makefile", "LICENSE", "README"};

bool lies_aside(const std::string& path) {
    const std::vector<std::string> parts = path_parts(path);
    return !parts.empty() && std::any_of(parts.begin(), parts.end() - 1, [](const std::string& folder) {
        return caseless(folder) == "solutions" || is_build_folder(folder);
    });
}

void appraise_source(Candidate& candidate, const Claims& claims) {
    const std::optional<std::string> text = decode_source(candidate.item->bytes);
    if (!text || trim(*text).empty()) {
        candidate.refusal = text ? "is empty" : "is not text";
        candidate.holds_no_code = true;
        return;
    }
    candidate.shape = SolveShape(*text);
    const Exercise* stub_of = claims.stub_among_all(*text, candidate.shape, candidate.claim.exercise);
    candidate.state = stub_of != nullptr ? Candidate::State::Stub : Candidate::State::Work;
    if (stub_of != nullptr && stub_of != candidate.claim.exercise) candidate.claim = {stub_of, Strength::Nearby};
}

}  // namespace

bool Candidate::looks_like_code() const {
    const FileName name = read_file_name(item->place.path);
    const bool is_code = std::count(kCodeExtensions.begin(), kCodeExtensions.end(), name.extension) > 0;
    return item->is_typed_in || (is_code && name.stem != "CMakeLists");
}

bool Candidate::could_hold_code() const {
    const FileName name = read_file_name(item->place.path);
    return item->is_typed_in || (std::count(kNoCodeExtensions.begin(), kNoCodeExtensions.end(), name.extension) == 0 &&
                                 std::count(kProjectFiles.begin(), kProjectFiles.end(), name.stem) == 0);
}

std::vector<Candidate> candidates_among(const std::vector<Item>& items, const Claims& claims) {
    std::vector<Candidate> candidates;
    for (const Item& item : items) {
        const bool is_source = item.kind == FileKind::Source && item.refusal.empty();
        if (is_source && claims.is_course_file(item.place.path, item.bytes)) continue;
        Candidate candidate{.item = &item,
                            .claim = claims.of(item.place.path),
                            .refusal = item.refusal,
                            .is_aside = lies_aside(item.place.path)};
        if (is_source) appraise_source(candidate, claims);
        if (!candidate.refusal.empty()) candidate.state = Candidate::State::Refused;
        candidates.push_back(std::move(candidate));
    }
    return candidates;
}

std::string listed_origins(const Candidates& candidates) {
    constexpr size_t kMostListed = 5;
    std::vector<std::string> origins;
    for (const Candidate* candidate : candidates) {
        if (origins.size() < kMostListed) origins.push_back(candidate->item->place.origin);
    }
    if (candidates.size() > kMostListed) origins.push_back(fmt::format("{} more", candidates.size() - kMostListed));
    const std::string last = origins.back();
    origins.pop_back();
    return origins.empty() ? last : join(origins, ", ") + " and " + last;
}

}  // namespace cugrade
