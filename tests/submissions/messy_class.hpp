// A Canvas download of 60 students who between them do everything that students do, and what should come of each.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/course/course.hpp"

namespace cugrade {

struct LabelledFile {
    std::string exercise;  // Its id.
    fs::path file;
};

struct MessyStudent {
    std::string id;  // As read_submissions gives it, with the roster or without.
    std::string canvas_id;
    std::string mess;       // What they did, for a failure's message.
    bool submitted = true;  // If not, only the roster has them.
    bool marked_late = false;
    // By exercise id, the labelled file whose very bytes are graded. An exercise that is neither here nor undecided is
    // missing.
    std::map<std::string, fs::path> graded;
    std::set<std::string> undecided;
    std::set<std::pair<std::string, std::string>> notices;  // The kind and the exercise, if any, of all that are due.
};

struct MessyClass {
    fs::path zip;
    fs::path roster;                     // A Canvas gradebook, with the column "Lab 1 (55123)".
    std::vector<MessyStudent> students;  // 60 who submitted, and then 2 who did not.
};

// Writes both files in `folder`. Grade the exercises that have files here: two or more, each with at least two files
// that differ and are not its stub. The students take the files in turn, so that a few files mean few compilations.
MessyClass write_messy_class(const fs::path& folder, const Course& course, const std::vector<LabelledFile>& files);

}  // namespace cugrade
