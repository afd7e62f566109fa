#include "grader/instructor/author/proof_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/report/finding_text.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct StandingStyle {
    const char* name;
    const char* mark;
    Colour colour;
};

const StandingStyle& style_of(Standing standing) {
    static constexpr StandingStyle kStyles[] = {
        {"ok", "✓", Colour::Green}, {"open", "~", Colour::Yellow}, {"broken", "✗", Colour::Red}};
    return kStyles[static_cast<size_t>(standing)];
}

std::string mark_of(Standing standing, TextStyle style) {
    return coloured(style_of(standing).mark, style_of(standing).colour, style);
}

std::string proof_text(const Proof& proof, TextStyle style) {
    size_t width = 0;
    for (const Claim& claim : proof.claims) width = std::max(width, claim.subject.size());
    std::string text = fmt::format("{} {}\n", mark_of(proof.standing(), style), printable(proof.exercise->name));
    for (const Claim& claim : proof.claims) {
        const std::string start = "  " + mark_of(claim.standing, style) + " ";
        text += claim.standing == Standing::Broken
                    ? start + printable(claim.subject) + "\n" + indented(claim.says, "      ")
                    : fmt::format("{}{:<{}}  {}\n", start, printable(claim.subject), width, printable(claim.says));
    }
    return text;
}

// The first reason why points of a reference kernel went unmeasured.
std::string why_unmeasured(const std::vector<Proof>& proofs) {
    for (const Proof& proof : proofs) {
        for (const Claim& claim : proof.claims) {
            if (claim.result && claim.result->unmeasured > 0) return claim.result->why_unmeasured;
        }
    }
    return "";
}

}  // namespace

std::string text_proofs(const std::vector<Proof>& proofs, TextStyle style) {
    std::string text;
    size_t sound = 0;
    for (const Proof& proof : proofs) {
        text += proof_text(proof, style);
        sound += proof.standing() != Standing::Broken ? 1 : 0;
    }
    text += fmt::format("\n{} of {} verified.\n", sound, count_of(proofs.size(), "exercise"));
    const std::string why = why_unmeasured(proofs);
    return why.empty() ? text : text + fmt::format("Large cases and times were not tried: {}.\n", printable(why));
}

std::string json_proofs(const std::vector<Proof>& proofs) {
    using Json = nlohmann::ordered_json;
    Json exercises = Json::array();
    for (const Proof& proof : proofs) {
        Json claims = Json::array();
        for (const Claim& claim : proof.claims) {
            Json entry = {{"subject", printable(claim.subject)},
                          {"status", style_of(claim.standing).name},
                          {"message", printable(claim.says)}};
            if (const std::optional<ExerciseResult>& result = claim.result) {
                entry.update(
                    {{"score", result->score}, {"max_score", result->max_score}, {"unmeasured", result->unmeasured}});
            }
            claims.push_back(std::move(entry));
        }
        exercises.push_back(
            {{"id", printable(proof.exercise->id)}, {"status", style_of(proof.standing()).name}, {"claims", claims}});
    }
    return Json{{"format", 1}, {"exercises", exercises}}.dump(2) + "\n";
}

}  // namespace cugrade
