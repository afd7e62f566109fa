// Notices saves by reading the files again and again. Events and timestamps would be cheaper, but WSL's mounts and NFS
// send no events, and two saves can share a timestamp.
#pragma once

#include "grader/course/course.hpp"

namespace cugrade {

class SaveDetector {
public:
    // An editor may remove or empty a file before it writes the new text. After this many looks, that was meant.
    static constexpr int kLooksAtAbsence = 15;

    explicit SaveDetector(const Exercise& exercise) : exercise_(&exercise), latest_(digest()) {}

    // True once for each change, at the first look that finds it as the look before did.
    bool look();

private:
    std::string digest() const;  // Of the files; empty if they cannot be read.

    const Exercise* exercise_;
    std::string latest_;
    int looks_to_wait_ = 0;
};

}  // namespace cugrade
