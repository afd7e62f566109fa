// history.json: what earlier runs into the same folder saw and gave. The names of these fields are the file's keys.
#pragma once

#include <set>

#include "grader/instructor/marks/marks.hpp"

namespace cugrade {

// What a mark depends on, to tell why it has changed. Each is a digest or a few words, and empty if it does not apply.
struct MarkInputs {
    std::string file, spec, hidden, seed, outcome, points, keeping, overrides, lateness, parts, held;
};

enum class WorkSeen : uint8_t { None, Possible, Sure };  // Stored as numbers.

// One version of a student's work for a part.
struct PastVersion {
    std::string digest;
    Instant time = 0;     // Of the submission; 0 if it is not known.
    uint64_t upload = 0;  // Canvas's number for the upload, which grows with time; 0 if there is none.
};

// Of one student, for a part or the total.
struct PastMark {
    std::string shown;      // As Mark::text().
    std::string judged;     // The same, before keep_higher and overrides.
    std::string handed_in;  // From digest_of_own_work.
    double best_share = 0;  // Of the points: the most that any run's judging gave for sure.
    double maximum = 0;     // The points that it was out of; 0 if that is not known.
    MarkInputs inputs;
    WorkSeen work = WorkSeen::None;     // The most that any run saw.
    std::vector<PastVersion> versions;  // The newest is last.
};

struct PastSubmission {
    Instant time = 0;
    double share = 0;  // Of the points, after its late penalty.
    std::string work;  // A digest of its files; empty if not known.
};

struct PastStudent {
    bool has_handed_in = false;                      // In any run since they last left the class.
    std::map<std::string, PastMark> marks;           // By the part's id, or kTotal.
    std::map<std::string, std::string> holds;        // The digests of the last run's, by the part's id or "".
    std::map<std::string, std::string> typed_marks;  // Found in grades.csv, and not yet decided. By column.
    std::vector<Document> documents;                 // Their paths are relative to the folder.
    std::vector<PastSubmission> submissions;
    // The totals that cugrade gave, and the gradebook's marks that it replaced, as shares of the points.
    std::set<double> gradebook_shares;
    std::string gradebook_column;  // Gradebook::column_digest at their last total; empty if that total was 0.
    std::string alias;
};

// What the last run had shown when an override was added. That is the report which the instructor was reading.
struct PastOverride {
    std::map<std::string, std::string> work;  // PastMark::handed_in, by the part's id.
    std::string holds;
    double maximum = 0;
};

struct History {
    std::string title;                                 // Empty if no policy gave one.
    std::string grades;                                // The last run's grades.csv.
    std::string replaced_grades;                       // A digest of the one before, which stays if a run is killed.
    std::map<std::string, PastOverride> overrides;     // By override_key.
    std::map<std::string, std::string> group_aliases;  // By a digest of the group's name.
    std::map<std::string, PastStudent> students;
    std::vector<Change> changes;
};

constexpr const char* kTotal = "total";
constexpr const char* kHistoryFile = "history.json";

std::string short_digest(const std::vector<std::string>& parts);

// These change with the row's value and reason, but not with its place in the file.
std::string override_digest(const Override& entry);
std::string override_key(const std::string& student, const Override& entry);

// Without history.json, the folder's results still tell who has handed in work. A damaged history is an Error.
History load_history(const fs::path& folder);
void save_history(const History& history, const fs::path& folder);

// Throws if the folder holds the marks of another assignment, which this run would replace.
void refuse_other_assignment(const History& history, const Policy& policy, const fs::path& folder);
// An id from Canvas or Moodle is a name and a number, and a student whose name changes keeps the number.
void follow_new_names(History& history, const std::vector<Student>& students);

}  // namespace cugrade
