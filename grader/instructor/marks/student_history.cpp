#include "grader/instructor/marks/student_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kQuestions = "/questions";  // No part has a slash in its name.

std::string override_digest(const Override& entry) {
    const bool has_text_value = entry.action == Override::Action::File || entry.action == Override::Action::Time;
    return short_digest({entry.exercise, std::to_string(static_cast<int>(entry.action)),
                         has_text_value ? entry.value : points_text(entry.points), entry.reason});
}

std::string decisions_digest(const Decisions& decisions) {
    std::vector<std::string> parts;
    for (const Override* entry : decisions) parts.push_back(override_digest(*entry));
    return short_digest(parts);
}

// Whether another file would make it wrong. An excuse, or points for something else, holds for any file.
bool depends_on_the_work(const Override& entry) {
    return entry.action == Override::Action::Mark || entry.action == Override::Action::Time ||
           (!entry.exercise.empty() &&
            (entry.action == Override::Action::File || entry.action == Override::Action::Points));
}

}  // namespace

StudentHistory::StudentHistory(History& history, const Student& student, const Policy& policy, const DecisionBook& book,
                               int regrade)
    : history_(history),
      marks_(history.marks[student.id]),
      student_(student),
      policy_(policy),
      book_(book),
      regrade_(regrade) {}

std::map<std::string, std::string>& StudentHistory::made_for(const Override& entry) {
    return history_.overrides[short_digest({student_.id, override_digest(entry)})];
}

// Of their own file, also where a replacement is graded. For a part that a person marks, of their documents.
std::string StudentHistory::handed_in_digest(size_t part) const {
    const std::string id = policy_.part(part).id;
    if (part >= policy_.exercises.size()) {
        std::vector<std::string> hashes;
        for (const Document& document : student_.documents) hashes.push_back(document.sha256);
        std::sort(hashes.begin(), hashes.end());
        hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
        return short_digest(hashes);
    }
    for (const Decisions& some : {book_.of(student_, ""), book_.of(student_, id)}) {
        for (const Override* entry : some) {
            const auto own = entry->replaced.find({student_.id, id});
            if (own != entry->replaced.end()) return short_digest({own->second});
        }
    }
    return short_digest({student_.files.contains(id) ? student_.files.at(id).sha256 : ""});
}

std::vector<Assumption> StudentHistory::doubts_about_overrides() {
    std::map<std::string, Assumption> doubts;  // By the row's place.
    const Override* ruling = ruling_among(book_.of(student_, ""));
    for (size_t part = 0; part < policy_.part_count() && student_.submitted; ++part) {
        const std::string id = policy_.part(part).id;
        const std::string now = handed_in_digest(part);
        const std::string last =
            marks_.contains(id) && !marks_.at(id).handed_in.empty() ? marks_.at(id).handed_in : now;
        for (const Decisions& some : {book_.of(student_, id), book_.of(student_, "")}) {
            for (const Override* entry : some) {
                if (!depends_on_the_work(*entry) || made_for(*entry).try_emplace(id, last).first->second == now)
                    continue;
                const bool gives_way = entry->is_ruling() ? entry != ruling_among(some) : ruling_among(some) != nullptr;
                if (gives_way || (ruling != nullptr && entry != ruling)) continue;
                doubts[entry->place] = {
                    .kind = "override",
                    .exercise = entry->exercise,
                    .doubt = fmt::format("Their work for {} has changed since {} was added.", id, entry->place),
                    .remedy = "Remove the row, or change its reason to keep it.",
                    .is_of_total = true};
            }
        }
    }
    std::vector<Assumption> all;
    for (auto& [place, doubt] : doubts) all.push_back(std::move(doubt));
    return all;
}

bool StudentHistory::is_confirmed(const Hold& hold, const std::string& exercise, std::string& message) {
    questions_[exercise] += hold.digest + " ";
    const std::map<std::string, std::string>& asked = history_.questions[student_.id];
    for (const Override* entry : book_.of(student_, exercise)) {
        if (entry->action != Override::Action::Confirm) continue;
        const auto then = made_for(*entry).find(kQuestions);
        const bool is_new = then == made_for(*entry).end();
        // With no question before it, as in a new folder, it is for those of this run.
        if (is_new && !asked.contains(exercise)) return true;
        if (contains(is_new ? asked.at(exercise) : then->second, hold.digest)) return true;
        message += fmt::format(" {} was for other work or another question; change its reason to use it for this.",
                               entry->place);
    }
    return false;
}

std::string StudentHistory::work_digest() const {
    std::vector<std::string> parts;
    for (const auto& [exercise, file] : student_.files) parts.insert(parts.end(), {exercise, file.sha256});
    return short_digest(parts);
}

// The same files under a time that the instructor has changed are no other submission.
std::vector<PastSubmission> StudentHistory::earlier_submissions() const {
    std::vector<PastSubmission> earlier =
        policy_.keep_higher ? history_.submissions[student_.id] : std::vector<PastSubmission>();
    std::erase_if(earlier, [&, work = work_digest()](const PastSubmission& one) {
        return !(one.time < student_.submitted_at) || (one.work == work && student_.has_typed_time);
    });
    std::sort(earlier.begin(), earlier.end(),
              [](const auto& left, const auto& right) { return left.share > right.share; });
    return earlier;
}

double StudentHistory::total_to_keep() const {
    const std::vector<PastSubmission> earlier = earlier_submissions();
    return earlier.empty() ? 0 : earlier[0].share * policy_.max_total();
}

std::vector<Assumption> StudentHistory::doubts_about_kept_total() const {
    const std::vector<PastSubmission> earlier = earlier_submissions();
    if (earlier.empty() || !earlier[0].work.empty() || !student_.has_typed_time) return {};
    return {{.kind = "late",
             .doubt = fmt::format("An earlier run had the time {} for them. That could be an earlier submission, or a "
                                  "time that was corrected.",
                                  iso_time(earlier[0].time, policy_.zone)),
             .remedy = "If it was corrected, set their total with the override `mark`.",
             .confirming = "keep what it earned",
             .is_of_total = true}};
}

void StudentHistory::record(const std::string& part, PastMark now, const std::string& judges_cause, bool is_kept) {
    now.grounds[Ground::Keeping] = policy_.keep_higher ? "on" : "off";
    now.grounds[Ground::Overrides] = decisions_digest(book_.of(student_, part == kTotal ? "" : part));
    const auto [entry, is_first] = marks_.try_emplace(part);
    PastMark& past = entry->second;
    if (!is_first && (past.shown != now.shown || (is_kept && past.judged != now.judged))) {
        std::string cause = past.shown == kGone ? "they are among the submissions again"
                                                : changed_grounds(past.grounds, now.grounds, judges_cause);
        if (is_kept) cause += fmt::format("; the higher mark is kept, in place of {}", now.judged);
        history_.changes.push_back({regrade_, student_.id, part, past.shown, now.shown, cause});
    }
    past = std::move(now);
}

void StudentHistory::record_part(size_t part, const Mark& mark, PastMark now, bool is_sure,
                                 const std::string& judges_cause) {
    const MarkedPart marked = policy_.part(part);
    if (const auto past = marks_.find(marked.id); past != marks_.end())
        now.best_share = std::max(now.best_share, past->second.best_share);
    now.shown = mark.text();
    // A run that lacks their work shows the instructor nothing new to write an override for.
    now.handed_in =
        student_.submitted || !marks_.contains(marked.id) ? handed_in_digest(part) : marks_.at(marked.id).handed_in;
    now.grounds[Ground::Points] = short_digest({points_text(marked.max_points), policy_.timing_counts ? "timed" : ""});
    now.grounds[Ground::Held] = is_sure ? "no" : "yes";
    record(marked.id, std::move(now), judges_cause, mark.kept);
}

void StudentHistory::record_total(const StudentMarks& marked, double late_percent, std::optional<double> earned,
                                  std::optional<double> share_in_gradebook) {
    std::map<std::string, std::string>& asked = history_.questions[student_.id];
    for (size_t part = 0; part <= policy_.exercises.size(); ++part) {
        const std::string id = part < policy_.exercises.size() ? policy_.part(part).id : "";
        if (id.empty() && policy_.is_narrowed()) return;
        for (const Override* entry : book_.of(student_, id)) {
            if (entry->action == Override::Action::Confirm)
                made_for(*entry).try_emplace(kQuestions, asked.contains(id) ? asked.at(id) : questions_[id]);
        }
        asked.erase(id);
        if (!questions_[id].empty()) asked[id] = questions_[id];
    }
    const double most = policy_.max_total();
    if (earned && student_.submitted_at && policy_.deadline && most > 0) {
        std::vector<PastSubmission>& submissions = history_.submissions[student_.id];
        std::erase_if(submissions, [&, work = work_digest()](const PastSubmission& one) {
            return one.time == student_.submitted_at || (one.work == work && student_.has_typed_time);
        });
        submissions.push_back({*student_.submitted_at, *earned / most, work_digest()});
    }
    if (marked.total && marked.is_complete() && most > 0) {
        history_.gradebook_shares[student_.id].insert(*marked.total / most);
        if (share_in_gradebook) history_.gradebook_shares[student_.id].insert(*share_in_gradebook);
    }
    std::vector<std::string> parts;
    for (const Mark& mark : marked.marks) parts.push_back(mark.text());
    record(kTotal, {.shown = marked.total_text(),
                    .grounds = {{Ground::Points, points_text(most)},
                                {Ground::Lateness, points_text(late_percent)},
                                {Ground::Parts, short_digest(parts)},
                                {Ground::Held, marked.is_held ? "yes" : "no"}}});
}

void record_departures(History& history, const std::vector<StudentMarks>& students, int regrade) {
    std::set<std::string_view> present;
    for (const StudentMarks& marked : students) present.insert(marked.student.id);
    for (auto& [student, marks] : history.marks) {
        const auto total = marks.find(kTotal);
        if (present.contains(student) || total == marks.end() || total->second.shown == kGone) continue;
        history.changes.push_back({regrade, student, kTotal, std::exchange(total->second.shown, kGone), kGone,
                                   "they are no longer among the submissions"});
    }
}

}  // namespace cugrade
