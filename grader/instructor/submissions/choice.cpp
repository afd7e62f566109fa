#include "grader/instructor/submissions/choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/instructor/submissions/candidates.hpp"
#include "grader/instructor/submissions/documents.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// Each is compiled and run. With more, the instructor decides without their marks.
constexpr size_t kMostOtherFiles = 8;

class Chooser {
public:
    Chooser(const Bundle& bundle, const IntakeSettings& settings, const Claims& claims)
        : bundle_(bundle),
          gatherer_(bundle.items()),
          settings_(settings),
          claims_(claims),
          candidates_(candidates_among(bundle.items(), claims)),
          has_no_source_(those([](const Candidate& one) { return one.item->kind == FileKind::Source; }).empty()) {}

    Choice choose() {
        notice_refusals();
        for (const Exercise* exercise : settings_.exercises) choose_for(*exercise);
        notice_leftovers();
        if (settings_.reads_documents) choice_.documents = documents_among(bundle_.items(), claims_);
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

    bool is_graded(const Exercise* exercise) const {
        return std::count(settings_.exercises.begin(), settings_.exercises.end(), exercise) > 0;
    }

    bool fits(const Candidate& one, const Exercise& exercise) const {
        return one.shape.could_be(claims_.shape_of(exercise));
    }

    void choose_for(const Exercise& exercise) {
        const Candidates stubs =
            those([&](const Candidate& one) { return one.state == State::Stub && one.claim.exercise == &exercise; });
        const size_t open_before = choice_.open.size();
        const Candidates work = work_for(exercise, !stubs.empty());
        if (!work.empty()) take_work(exercise, work);
        if (!work.empty() && !choice_.answers.contains(exercise.id)) return;
        add_less_likely_files(exercise, work, !stubs.empty());
        add_what_cannot_be_graded(exercise, !work.empty(), !stubs.empty());
        if (choice_.answers.contains(exercise.id)) return;
        if (!stubs.empty()) {
            choice_.answers[exercise.id] = gatherer_.gather(*stubs[0]->item, exercise);
            choice_.answers[exercise.id].is_stub = true;
        } else if (choice_.open.size() == open_before) {
            notice_missing(exercise);
        }
    }

    // The files with the best claim to be the answer. A stub is never among them.
    Candidates work_for(const Exercise& exercise, bool has_stub) const {
        const auto is_work = [](const Candidate& one) { return one.state == State::Work && !one.is_aside; };
        for (const Strength strength : {Strength::Named, Strength::Hinted}) {
            Candidates work = those([&](const Candidate& one) {
                return is_work(one) && one.claim.exercise == &exercise && one.claim.strength == strength;
            });
            if (!work.empty()) return work;
        }
        // A name that says nothing is enough where the file cannot be for another exercise.
        Candidates placed = those([&](const Candidate& one) {
            return is_work(one) && (one.claim.exercise == &exercise ||
                                    (one.claim.exercise == nullptr && settings_.exercises.size() == 1));
        });
        const auto is_unfit = [&](const Candidate* one) { return !fits(*one, exercise); };
        if (has_stub || !std::all_of(placed.begin(), placed.end(), is_unfit)) std::erase_if(placed, is_unfit);
        return placed;
    }

    // Each text once, and none that is the answer already.
    std::vector<ChosenFile> distinct_files(const Exercise& exercise, const Candidates& candidates) {
        accounted_for_.insert(candidates.begin(), candidates.end());
        const auto taken = choice_.answers.find(exercise.id);
        std::vector<ChosenFile> files;
        for (const Candidate* candidate : candidates) {
            if (files.size() > kMostOtherFiles) break;
            ChosenFile file = gatherer_.gather(*candidate->item, exercise);
            const auto is_same = [&](const ChosenFile& other) { return file.is_same_as(other); };
            if (std::none_of(files.begin(), files.end(), is_same) &&
                (taken == choice_.answers.end() || !is_same(taken->second)))
                files.push_back(std::move(file));
        }
        return files;
    }

    void take_work(const Exercise& exercise, const Candidates& work) {
        std::vector<ChosenFile> files = distinct_files(exercise, work);
        const auto is_from_another_member = [&](const Candidate* one) {
            return one->item->place.upload != work[0]->item->place.upload;
        };
        // They may be no group at all, so neither is shown the other's code.
        if (files.size() > 1 && std::any_of(work.begin(), work.end(), is_from_another_member)) {
            const std::string doubt = "Members of their group handed in different files: " + listed_origins(work) + ".";
            assume(exercise, "ambiguous", doubt, HoldsOn::AnyChange, std::move(files));
            choice_.open.back().assumption.needs_decision = true;
            choice_.open.back().assumption.confirming.clear();
            return;
        }
        const ChosenFile& answer = choice_.answers[exercise.id] = std::move(files[0]);
        files.erase(files.begin());
        if (!files.empty()) {
            assume(exercise, "ambiguous", listed_origins(work) + " could each be the answer.", HoldsOn::AnyChange,
                   std::move(files));
        } else if (work[0]->claim.strength != Strength::Named) {
            choice_.notices.push_back(
                {"assumed", "", exercise.id,
                 fmt::format("No {}.cu has work in it, so {} is graded.", exercise.id, answer.origin)});
        }
        if (!answer.doubt.empty()) assume(exercise, "ambiguous", answer.doubt, answer.doubt_holds_on);
    }

    bool could_also_be(const Candidate& one, const Exercise& exercise, bool has_work, bool has_stub) const {
        if (one.state != State::Work || !fits(one, exercise) || (one.is_aside && has_work)) return false;
        const Exercise* named = one.claim.exercise;
        if (named == nullptr || named == &exercise || !fits(one, *named)) return true;
        // In a copy of the course, each kernel.cu is for the exercise whose folder it is in.
        const bool is_in_its_folder = has_stub && contains(one.item->place.path, named->name + "/");
        return !has_work && !is_graded(named) && !is_in_its_folder;
    }

    void add_less_likely_files(const Exercise& exercise, const Candidates& work, bool has_stub) {
        const Candidates others = those([&](const Candidate& one) {
            return std::count(work.begin(), work.end(), &one) == 0 &&
                   could_also_be(one, exercise, !work.empty(), has_stub);
        });
        std::vector<ChosenFile> files = distinct_files(exercise, others);
        if (files.empty()) return;
        const std::string reason = !work.empty() ? work[0]->item->place.origin + " has the exercise's name"
                                   : has_stub    ? "The exercise's own file is the untouched stub"
                                                 : "No file has the exercise's name and place";
        assume(exercise, "unmatched", fmt::format("{}, but the answer could be {}.", reason, listed_origins(others)),
               HoldsOn::Gain, std::move(files));
    }

    Candidates refused_for(const Exercise& exercise, bool has_work, bool has_stub) const {
        return those([&](const Candidate& one) {
            if (one.state != State::Refused || one.item->kind == FileKind::Header || one.is_aside) return false;
            if (one.item->kind == FileKind::Source)
                return !(one.holds_no_code && has_work) &&
                       (one.claim.exercise == &exercise || one.claim.exercise == nullptr);
            const bool may_be_folder = read_file_name(one.item->place.path).extension.empty();
            return one.item->kind == FileKind::Archive ||
                   (may_be_folder && (!(has_stub || has_work) || one.claim.exercise == &exercise));
        });
    }

    Candidates code_in_other_forms(const Exercise& exercise, bool has_stub) const {
        return those([&](const Candidate& one) {
            if (one.state != State::Unused || ((has_stub || one.is_aside) && !one.looks_like_code())) return false;
            const bool may_be_for_it = one.claim.exercise == &exercise || one.claim.exercise == nullptr;
            const bool has_its_name = one.claim.exercise == &exercise && one.claim.strength >= Strength::Hinted;
            // Its cells can hold any number of answers.
            const bool is_notebook = read_file_name(one.item->place.path).extension == ".ipynb" && may_be_for_it;
            const bool is_only_code = has_no_source_ && may_be_for_it && one.could_hold_code();
            return one.item->is_typed_in || has_its_name || is_notebook || is_only_code;
        });
    }

    void add_what_cannot_be_graded(const Exercise& exercise, bool has_work, bool has_stub) {
        const Candidates refused = refused_for(exercise, has_work, has_stub);
        const Candidates unused = has_work ? Candidates() : code_in_other_forms(exercise, has_stub);
        // Where nothing else could be the answer, that is what the student handed in, and it does not compile.
        if (refused.size() == 1 && unused.empty() && refused[0]->holds_no_code &&
            refused[0]->claim.exercise != nullptr) {
            choice_.answers[exercise.id] = gatherer_.gather(*refused[0]->item, exercise);
        } else if (!refused.empty()) {
            assume(exercise, "refused", "The answer could be in what was refused: " + listed_origins(refused) + ".",
                   HoldsOn::Gain);
        } else if (!unused.empty()) {
            assume(exercise, "unmatched",
                   "The answer could be in " + listed_origins(unused) + ", but only .cu files are graded.",
                   HoldsOn::Gain);
        } else if (has_no_source_ && !bundle_.unread_origin().empty()) {
            assume(exercise, "unmatched",
                   "The answer could be in " + bundle_.unread_origin() + ", which is hidden or lies in a build folder.",
                   HoldsOn::Gain);
        } else if (const std::string origin = bundle_.repository_with_branches(); !has_work && !origin.empty()) {
            assume(exercise, "commit",
                   "The answer could be on another branch of the repository in " + origin +
                       ", which is not read inside an archive.",
                   HoldsOn::Gain);
        }
    }

    void assume(const Exercise& exercise, const char* kind, const std::string& doubt, HoldsOn holds_on,
                std::vector<ChosenFile> files = {}) {
        const auto taken = choice_.answers.find(exercise.id);
        OpenChoice& open = choice_.open.emplace_back();
        open.assumption = {
            .kind = kind,
            .exercise = exercise.id,
            .doubt = doubt,
            .confirming = taken != choice_.answers.end() ? "grade " + taken->second.origin : "give a zero",
            .holds_on = holds_on};
        if (files.size() > kMostOtherFiles) return;
        for (ChosenFile& file : files) open.others.push_back({{{exercise.id, std::move(file)}}});
    }

    void notice_missing(const Exercise& exercise) {
        const Candidates all = those([](const Candidate&) { return true; });
        choice_.notices.push_back(
            {"missing", "", exercise.id,
             fmt::format("There is no {}.cu or {}/kernel.cu. {}", exercise.id, exercise.name,
                         all.empty() ? "No file was handed in." : "Handed in: " + listed_origins(all) + ".")});
    }

    void notice_refusals() {
        constexpr size_t kMostTold = 5;
        const Candidates refused =
            those([](const Candidate& one) { return one.state == State::Refused && !one.is_aside; });
        for (size_t index = 0; index < std::min(refused.size(), kMostTold); ++index) {
            const std::string message =
                fmt::format("{} {}{}.", refused[index]->item->place.origin, refused[index]->refusal,
                            refused[index]->holds_no_code ? "" : ", and is left out");
            choice_.notices.push_back({"refused", "", "", message});
        }
        if (refused.size() <= kMostTold) return;
        const Candidates rest(refused.begin() + kMostTold, refused.end());
        choice_.notices.push_back({"refused", "", "", fmt::format("Also refused: {}.", listed_origins(rest))});
    }

    void notice_leftovers() {
        const Candidates left = those([&](const Candidate& one) {
            return one.state == State::Work && !one.is_aside && !accounted_for_.contains(&one) &&
                   (one.claim.exercise == nullptr || is_graded(one.claim.exercise));
        });
        if (left.empty()) return;
        choice_.notices.push_back(
            {"unmatched", "", "",
             fmt::format("Not graded: {}. No exercise has a `solve` of that form.", listed_origins(left))});
    }

    const Bundle& bundle_;
    AnswerGatherer gatherer_;
    const IntakeSettings& settings_;
    const Claims& claims_;
    std::vector<Candidate> candidates_;
    bool has_no_source_;
    std::set<const Candidate*> accounted_for_;
    Choice choice_;
};

}  // namespace

Choice choose_files(const Bundle& bundle, const IntakeSettings& settings, const Claims& claims) {
    return Chooser(bundle, settings, claims).choose();
}

}  // namespace cugrade
