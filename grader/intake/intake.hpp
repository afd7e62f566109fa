// From what an instructor has, folders, clones or a platform's download, to each student's file for each exercise.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/judge/course.hpp"
#include "grader/policy/instant.hpp"

namespace cugrade {

// Something that the instructor should look at.
struct Notice {
    std::string kind;      // "ambiguous", "missing", "unmatched", "refused", "assumed", "commit", ...
    std::string student;   // Empty if it concerns no one student.
    std::string exercise;  // Its id; empty if it concerns no one exercise.
    std::string message;   // Whole sentences, with what to do about it.
};

struct HandedIn {
    fs::path file;       // A copy in the staging folder, named kernel.cu, with the student's own headers beside it.
    std::string origin;  // Where it lay in what was handed in.
    std::string sha256;  // Of the file's bytes.
};

struct Student {
    std::string id;  // Unique, the same on every run, and safe as a file's name.
    std::string name;
    // Those known of "canvas", "moodle", "sid", "login", "email", and "roster" for an id of the roster's own.
    std::map<std::string, std::string> identities;
    std::string group;
    std::optional<Instant> submitted_at;
    bool marked_late = false;           // By the platform, which gave no time.
    bool is_moodle_group_work = false;  // Moodle knows what they handed in by a group's number.
    std::string commit;
    bool submitted = true;                  // Not if only the roster knows of them.
    std::map<std::string, HandedIn> files;  // By exercise id.
    // Exercises with no file through no clear fault of the student's, such as two candidates: flagged, never a zero.
    std::vector<std::string> undecided;
};

struct IntakeSettings {
    fs::path submissions;
    fs::path staging;
    std::vector<const Exercise*> exercises;         // Those to grade.
    std::vector<const Exercise*> other_exercises;   // The rest of the course, whose files are no cause for a notice.
    fs::path roster;                                // May be empty. It can also list the commits to take.
    std::optional<Instant> deadline;                // A clone is taken at its last commit before this,
    std::map<std::string, Instant> extended_until;  // or before this, by any name that find_student knows.
    TimeZone zone;                                  // Of times that give none.
};

struct Intake {
    std::vector<Student> students;  // Sorted by id. Each member of a group is here, with the group's files.
    std::vector<Notice> notices;
};

// Throws only if the submissions or the roster cannot be read at all, or the staging folder cannot be written.
Intake take_in(const IntakeSettings& settings);

// By id or by any identity, in any spelling that `comparable` allows. Null if none or several match.
const Student* find_student(const std::vector<Student>& students, const std::string& who);

// The places in `students` of the one whom find_student knows by this name, or else of the group's members.
std::vector<size_t> students_named(const std::vector<Student>& students, const std::string& who);

}  // namespace cugrade
