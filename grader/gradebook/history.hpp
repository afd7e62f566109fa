// What earlier runs into the same folder gave, so that a regrade can list its changes and keep the higher mark.
#pragma once

#include "grader/gradebook/marks.hpp"

namespace cugrade {

// What a mark rests on, each as a digest.
enum class Ground : uint8_t { File, Spec, HiddenCases, Seed, Outcome, Points, Keeping, Overrides, Lateness, Parts };
using Grounds = std::map<Ground, std::string>;

// Of one student, for an exercise or the total.
struct PastMark {
    std::string shown;      // As Mark::text().
    std::string judged;     // The same, before keeping the higher and overrides.
    std::string handed_in;  // A digest of their own file, also where a replacement was graded.
    double best_share = 0;  // Of the points: the most that any run's judging gave.
    Grounds grounds;
};

struct History {
    std::map<std::string, std::map<std::string, PastMark>> marks;  // By student, then exercise id or kTotal.
    // By a digest of an override and its student: what they had handed in when it was made, by exercise id.
    std::map<std::string, std::map<std::string, std::string>> overrides;
    // By student and time of submission: the share of the points that it earned, after its late penalty.
    std::map<std::string, std::map<Instant, double>> submissions;
    std::vector<Change> changes;
};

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
