// What earlier runs into the same folder gave, so that a regrade can list its changes and keep the higher mark.
#pragma once

#include <set>

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// What a mark rests on, each as a digest.
enum class Ground : uint8_t {
    File,
    Spec,
    HiddenCases,
    Seed,
    Outcome,
    Points,
    Keeping,
    Overrides,
    Lateness,
    Parts,
    Held
};
using Grounds = std::map<Ground, std::string>;

// Of one student, for an exercise or the total.
struct PastMark {
    std::string shown;      // As Mark::text().
    std::string judged;     // The same, before keeping the higher and overrides.
    std::string handed_in;  // A digest of their own file, also where a replacement was graded. Empty if not known.
    double best_share = 0;  // Of the points: the most that any run's judging gave.
    Grounds grounds;
};

struct PastSubmission {
    Instant time = 0;
    double share = 0;  // Of the points, after its late penalty.
    std::string work;  // A digest of its files; empty if not known.
};

// Each map is by student, but for `overrides`.
struct History {
    std::string title;                                             // Empty if no policy gave one.
    std::map<std::string, std::map<std::string, PastMark>> marks;  // Then by the part's id, or kTotal.
    // By a digest of an override and its student: what they had handed in when it was made, by the part's id.
    std::map<std::string, std::map<std::string, std::string>> overrides;
    // Then by exercise id, or "" for the total: the digests of the last run's holds.
    std::map<std::string, std::map<std::string, std::string>> questions;
    std::map<std::string, std::vector<PastSubmission>> submissions;
    // The totals that cugrade gave, and the gradebook's marks that it replaced, as shares of the points.
    std::map<std::string, std::set<double>> gradebook_shares;
    std::vector<Change> changes;

    int next_regrade() const { return changes.empty() ? 1 : changes.back().regrade + 1; }
};

constexpr const char* kGone = "gone";  // As the total of a student who has left.
constexpr const char* kTotal = "total";
constexpr const char* kHistoryFile = "history.json";

std::string short_digest(const std::vector<std::string>& parts);

// Why a mark differs from the last run's. `judges_cause` explains another result on the same grounds.
std::string changed_grounds(const Grounds& before, const Grounds& after, const std::string& judges_cause);

// An id from Canvas or Moodle is a name and a number, and a student whose name changes keeps the number.
void follow_new_names(History& history, const std::vector<Student>& students);

// Empty if the folder has none yet. A damaged one is an Error, since starting afresh would lose kept marks.
History load_history(const fs::path& folder);
void save_history(const History& history, const fs::path& folder);

}  // namespace cugrade
