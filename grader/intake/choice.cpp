#include "grader/intake/choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kNameTheFile = "To grade a file, name it in the overrides.";
constexpr size_t kMostListed = 5;
constexpr size_t kMostCompared = 20;
constexpr std::array kCodeExtensions = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".txt", ".ipynb"};

struct Candidate {
    enum class State : uint8_t {
        Work,
        Stub,     // As it was handed out.
        Refused,  // Or a .cu file that is empty or not text.
        Unused,   // Not a .cu file, or in solutions/.
    };

    const Item* item;
    PathClaim claim;
    State state = State::Unused;
    std::string refusal;
    bool defines_solve = false;
    bool holds_no_code = false;  // It was read, and is empty or not text.
};

using Candidates = std::vector<const Candidate*>;

std::string listed_origins(const Candidates& candidates) {
    std::vector<std::string> origins;
    for (const Candidate* candidate : candidates) {
        if (origins.size() < kMostListed) origins.push_back(candidate->item->place.origin);
    }
    if (candidates.size() > kMostListed) origins.push_back(fmt::format("{} more", candidates.size() - kMostListed));
    const std::string last = origins.back();
    origins.pop_back();
    return origins.empty() ? last : join(origins, ", ") + " and " + last;
}

bool looks_like_code(const Item& item) {
    const std::string extension = read_file_name(item.place.path).extension;
    return item.is_typed_in || std::count(kCodeExtensions.begin(), kCodeExtensions.end(), extension) > 0;
}

// An exercise without a stub is handed out as its kernel.cu.
bool is_as_handed_out(const Exercise& exercise, const std::string& text) {
    if (fs::exists(exercise.stub())) return exercise.is_stub(text);
    return fs::exists(exercise.kernel()) && decode_source(read_file(exercise.kernel())) == text;
}

Candidate appraise(const Item& item, const Claims& claims) {
    Candidate candidate{&item, claims.of(item.place.path), Candidate::State::Unused, item.refusal};
    if (item.refusal.empty() && item.kind == FileKind::Source && !lies_in_solutions(item.place.path)) {
        const std::optional<std::string> text = decode_source(item.bytes);
        if (!text || trim(*text).empty()) {
            candidate.refusal = text ? "is empty" : "is not text";
            candidate.holds_no_code = true;
        } else {
            const bool is_stub =
                candidate.claim.exercise != nullptr && is_as_handed_out(*candidate.claim.exercise, *text);
            candidate.state = is_stub ? Candidate::State::Stub : Candidate::State::Work;
            candidate.defines_solve = contains(*text, "solve");
        }
    }
    if (!candidate.refusal.empty()) candidate.state = Candidate::State::Refused;
    return candidate;
}

class Chooser {
public:
    Chooser(const std::vector<Item>& items, const IntakeSettings& settings, const Claims& claims)
        : gatherer_(items), settings_(settings) {
        for (const Item& item : items) {
            const bool is_courses = item.kind == FileKind::Source && item.refusal.empty() &&
                                    claims.is_course_file(item.place.path, item.bytes);
            if (!is_courses) candidates_.push_back(appraise(item, claims));
        }
    }

    Choice choose() {
        notice_refusals();
        for (const Exercise* exercise : settings_.exercises) choose_for(*exercise);
        notice_leftovers();
        return std::move(choice_);
    }

private:
    using State = Candidate::State;

    Candidates those(const std::function<bool(const Candidate&)>& fits) const {
        Candidates found;
        for (const Candidate& candidate : candidates_) {
            if (fits(candidate)) found.push_back(&candidate);
        }
        return found;
    }

    Candidates claimed(const Exercise& exercise, State state, Strength least) const {
        return those([&](const Candidate& one) {
            return one.claim.exercise == &exercise && one.state == state && one.claim.strength >= least;
        });
    }

    void choose_for(const Exercise& exercise) {
        for (const Strength strength : {Strength::Named, Strength::Hinted}) {
            const Candidates work = claimed(exercise, State::Work, strength);
            if (!work.empty()) return take_if_alike(exercise, work, strength != Strength::Named);
        }
        const Candidates stubs = claimed(exercise, State::Stub, Strength::Nearby);
        if (take_stray(exercise, !stubs.empty()) || flag_what_may_hide_it(exercise, !stubs.empty())) return;
        if (!stubs.empty()) return take_if_alike(exercise, {stubs[0]}, false);
        const Candidates all = those([](const Candidate&) { return true; });
        choice_.notices.push_back({"missing", "", exercise.id,
                                   fmt::format("There is no {}.cu or {}/kernel.cu. {}", exercise.id, exercise.name,
                                               all.empty() ? "No file was handed in, outside hidden and build folders."
                                                           : "Handed in: " + listed_origins(all) + ".")});
    }

    void take_if_alike(const Exercise& exercise, const Candidates& candidates, bool is_assumed) {
        ChosenFile answer = gatherer_.gather(*candidates[0]->item, exercise);
        const auto is_alike = [&](const Candidate* other) {
            return answer.is_same_as(gatherer_.gather(*other->item, exercise));
        };
        if (candidates.size() > kMostCompared)
            return flag(exercise, "ambiguous", candidates, listed_origins(candidates) + " could each be the answer.");
        if (!std::all_of(candidates.begin() + 1, candidates.end(), is_alike))
            return flag(exercise, "ambiguous", candidates,
                        listed_origins(candidates) + " could each be the answer, and they differ.");
        if (!answer.doubt.empty()) return flag(exercise, "ambiguous", candidates, answer.doubt);
        accounted_for_.insert(candidates.begin(), candidates.end());
        if (is_assumed) {
            choice_.notices.push_back(
                {"assumed", "", exercise.id,
                 fmt::format("There is no {}.cu with work in it, so {} is graded: nothing else could be the answer.",
                             exercise.id, answer.item->place.origin)});
        }
        if (!answer.overruled.empty()) {
            const std::string message = answer.overruled[0]->place.origin +
                                        " differs from the exercise's own header, which is used in its place.";
            choice_.notices.push_back({"assumed", "", exercise.id, message});
        }
        choice_.answers[exercise.id] = std::move(answer);
    }

    // Work under a name that says nothing is taken only where it cannot be for another exercise, or a mere trial.
    bool take_stray(const Exercise& exercise, bool has_stub) {
        Candidates strays = those([&](const Candidate& one) {
            return one.state == State::Work && (one.claim.exercise == &exercise || one.claim.exercise == nullptr);
        });
        const auto defines_solve = [](const Candidate* one) { return one->defines_solve; };
        if (has_stub || std::any_of(strays.begin(), strays.end(), defines_solve))
            std::erase_if(strays, std::not_fn(defines_solve));
        if (strays.empty()) return false;
        const auto is_placed = [&](const Candidate* one) {
            return one->claim.exercise != nullptr || settings_.exercises.size() == 1;
        };
        if (!has_stub && std::all_of(strays.begin(), strays.end(), is_placed)) {
            take_if_alike(exercise, strays, true);
        } else {
            flag(exercise, "unmatched", strays,
                 fmt::format("{}, but the answer could be in {}.",
                             has_stub ? "Its own file is the untouched stub" : "No file has its name",
                             listed_origins(strays)));
        }
        return true;
    }

    bool flag_what_may_hide_it(const Exercise& exercise, bool has_stub) {
        const Candidates refused = those([&](const Candidate& one) {
            if (one.state != State::Refused || one.item->kind == FileKind::Header) return false;
            if (one.item->kind == FileKind::Source)
                return one.claim.exercise == &exercise || one.claim.exercise == nullptr;
            const bool may_be_folder = read_file_name(one.item->place.path).extension.empty();
            return one.item->kind == FileKind::Archive ||
                   (may_be_folder && (!has_stub || one.claim.exercise == &exercise));
        });
        const bool has_no_source =
            those([](const Candidate& one) { return one.item->kind == FileKind::Source; }).empty();
        const Candidates unused = those([&](const Candidate& one) {
            const bool has_its_name = one.claim.exercise == &exercise && one.claim.strength >= Strength::Hinted;
            const bool is_in_solutions = one.item->kind == FileKind::Source && one.claim.exercise == nullptr;
            // Its cells can hold any number of answers.
            const bool is_notebook = read_file_name(one.item->place.path).extension == ".ipynb" &&
                                     (one.claim.exercise == &exercise || one.claim.exercise == nullptr);
            const bool is_only_code = has_no_source && one.claim.exercise == nullptr && looks_like_code(*one.item);
            return one.state == State::Unused &&
                   (one.item->is_typed_in || has_its_name || is_in_solutions || is_notebook || is_only_code);
        });
        // Where nothing else could be the answer, that is what the student handed in, and it does not compile.
        if (refused.size() == 1 && unused.empty() && refused[0]->holds_no_code &&
            refused[0]->claim.exercise != nullptr) {
            take_if_alike(exercise, refused, false);
            return true;
        }
        if (!refused.empty()) {
            flag(exercise, "refused", refused,
                 fmt::format("The answer could be in what was refused: {}.", listed_origins(refused)));
            return true;
        }
        if (has_stub) notice_beside_stub(exercise, unused);
        if (has_stub || unused.empty()) return false;
        flag(exercise, "unmatched", unused,
             fmt::format("The answer could be in {}, but only .cu files outside solutions/ are graded.",
                         listed_origins(unused)));
        return true;
    }

    // The stub is a zero, which should not be given in silence beside what looks like code.
    void notice_beside_stub(const Exercise& exercise, Candidates unused) {
        std::erase_if(unused, [](const Candidate* one) { return !looks_like_code(*one->item); });
        if (unused.empty()) return;
        choice_.notices.push_back({"assumed", "", exercise.id,
                                   fmt::format("The untouched stub is graded, though there may be work in {}. {}",
                                               listed_origins(unused), kNameTheFile)});
    }

    void flag(const Exercise& exercise, const char* kind, const Candidates& candidates, const std::string& reason) {
        accounted_for_.insert(candidates.begin(), candidates.end());
        choice_.undecided.push_back(exercise.id);
        choice_.notices.push_back({kind, "", exercise.id, fmt::format("{} {}", reason, kNameTheFile)});
    }

    void notice_refusals() {
        const Candidates refused = those([](const Candidate& one) { return one.state == State::Refused; });
        for (size_t index = 0; index < std::min(refused.size(), kMostListed); ++index) {
            const std::string message =
                fmt::format("{} {}{}.", refused[index]->item->place.origin, refused[index]->refusal,
                            refused[index]->holds_no_code ? "" : ", and is left out");
            choice_.notices.push_back({"refused", "", "", message});
        }
        if (refused.size() <= kMostListed) return;
        const Candidates rest(refused.begin() + kMostListed, refused.end());
        choice_.notices.push_back({"refused", "", "", fmt::format("Also refused: {}.", listed_origins(rest))});
    }

    void notice_leftovers() {
        const auto& others = settings_.other_exercises;
        const Candidates left = those([&](const Candidate& one) {
            return one.state == State::Work && !accounted_for_.contains(&one) &&
                   std::find(others.begin(), others.end(), one.claim.exercise) == others.end();
        });
        if (!left.empty())
            choice_.notices.push_back(
                {"unmatched", "", "", fmt::format("Not graded: {}. {}", listed_origins(left), kNameTheFile)});
    }

    AnswerGatherer gatherer_;
    const IntakeSettings& settings_;
    std::vector<Candidate> candidates_;
    std::set<const Candidate*> accounted_for_;
    Choice choice_;
};

}  // namespace

Choice choose_files(const std::vector<Item>& items, const IntakeSettings& settings, const Claims& claims) {
    return Chooser(items, settings, claims).choose();
}

}  // namespace cugrade
