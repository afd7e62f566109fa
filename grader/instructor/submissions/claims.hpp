// Which exercise a file's path says that it is for.
#pragma once

#include "grader/instructor/submissions/intake.hpp"
#include "grader/instructor/submissions/solve_shape.hpp"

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
    // Likewise, a lesson, a picture or a page of the manual.
    bool is_course_page(const std::string& path) const;

    const SolveShape& shape_of(const Exercise& exercise) const { return shapes_.at(&exercise); }
    // The exercise whose stub this is, whatever the file's name; null if it is no stub. `likeliest` may be null.
    const Exercise* stub_among_all(const std::string& text, const SolveShape& shape, const Exercise* likeliest) const;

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
    fs::path same_file_of_course(const std::string& path) const;

    std::vector<Spelling> spellings_;
    std::map<const Exercise*, SolveShape> shapes_;
    const Exercise* only_exercise_;
};

}  // namespace cugrade
