// Which exercise a file's path says that it is for.
#pragma once

#include "grader/intake/intake.hpp"

namespace cugrade {

enum class Strength : uint8_t {
    None,
    Nearby,  // 02-vector-add/attempt.cu
    Hinted,  // my_vector_add.cu
    Named,   // Vector_Add-1.cu, 02-vector-add/kernel.cu
};

struct PathClaim {
    const Exercise* exercise = nullptr;
    Strength strength = Strength::None;
    bool is_by_number = false;
};

class Claims {
public:
    explicit Claims(const IntakeSettings& settings);

    // Whatever the file's extension.
    PathClaim of(const std::string& path) const;
    // Whether it is one of the course's files that students do not edit, in a copy of the course.
    bool is_course_file(const std::string& path, const std::string& bytes) const;

private:
    struct Spelling {
        const Exercise* exercise;
        std::string id;  // These are in bare letters.
        std::string name;
        std::vector<std::string> words;
        bool is_graded;
    };

    PathClaim of_stem(const std::string& stem) const;
    const Exercise* mentioned_in(const std::string& stem) const;

    std::vector<Spelling> spellings_;
    const Exercise* only_exercise_;
};

// Whether one of its folders is called solutions.
bool lies_in_solutions(const std::string& path);

}  // namespace cugrade
