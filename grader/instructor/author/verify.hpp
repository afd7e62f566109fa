// `cugrade verify`: checks each exercise's spec, stub, solutions and mistakes.
#pragma once

#include "grader/instructor/author/expectations.hpp"
#include "grader/judge/judge.hpp"
#include "grader/report/report.hpp"

namespace cugrade {

struct VerifiedExercise {
    const Exercise* exercise = nullptr;
    std::vector<CourseCheck> checks;
};

struct VerifySettings {
    JudgeSettings judge;
    bool update_stubs = false;
    bool with_variants = false;
};

std::vector<VerifiedExercise> verify_course(const Course& course, const std::vector<const Exercise*>& exercises,
                                            const VerifySettings& settings);

std::string text_verification(const std::vector<VerifiedExercise>& verified, TextStyle style);
std::string json_verification(const std::vector<VerifiedExercise>& verified);

}  // namespace cugrade
