#include "grader/instructor/submissions/claims.hpp"

#include <algorithm>

#include "grader/instructor/submissions/file_kinds.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

bool is_kernel_stem(const std::string& stem) {
    const std::vector<std::string> stems = stems_behind(stem);
    return std::any_of(stems.begin(), stems.end(),
                       [](const std::string& one) { return bare_letters(one) == "kernel"; });
}

// An exercise without a stub is handed out as its kernel.cu.
std::string text_as_handed_out(const Exercise& exercise) {
    const fs::path file = fs::exists(exercise.stub()) ? exercise.stub() : exercise.kernel();
    return fs::exists(file) ? decode_source(read_file(file)).value_or("") : "";
}

bool is_as_handed_out(const Exercise& exercise, const std::string& text) {
    return fs::exists(exercise.stub()) ? exercise.is_stub(text) : text_as_handed_out(exercise) == text;
}

}  // namespace

Claims::Claims(const IntakeSettings& settings)
    : only_exercise_(settings.exercises.size() == 1 ? settings.exercises[0] : nullptr) {
    for (const auto* exercises : {&settings.exercises, &settings.other_exercises}) {
        for (const Exercise* exercise : *exercises) {
            spellings_.push_back({exercise, bare_letters(exercise->id), bare_letters(exercise->name),
                                  bare_words(exercise->id), exercises == &settings.exercises});
            shapes_.emplace(exercise, text_as_handed_out(*exercise));
        }
    }
}

// The exercise all of whose words are there. Of matmul and tiled-matmul, "matmul_tiled" means the second.
const Exercise* Claims::mentioned_in(const std::string& stem) const {
    const std::vector<std::string> words = bare_words(stem);
    const auto is_there = [&](const std::string& word) {
        return std::find(words.begin(), words.end(), word) != words.end();
    };
    std::vector<const Spelling*> mentioned;
    for (const Spelling& spelling : spellings_) {
        if (is_there(spelling.id) || std::all_of(spelling.words.begin(), spelling.words.end(), is_there))
            mentioned.push_back(&spelling);
    }
    for (const Spelling* fullest : mentioned) {
        const auto is_part = [&](const Spelling* other) { return contains(fullest->id, other->id); };
        if (std::all_of(mentioned.begin(), mentioned.end(), is_part)) return fullest->exercise;
    }
    return nullptr;
}

PathClaim Claims::of_stem(const std::string& stem) const {
    // The whole name goes first, since "scan-2" may be an exercise and not the second copy of one.
    for (const std::string& shorter : stems_behind(stem)) {
        const std::string letters = bare_letters(shorter);
        const size_t digits = std::min(letters.find_first_not_of("0123456789"), letters.size());
        for (const Spelling& spelling : spellings_) {
            if (letters == spelling.name) return {spelling.exercise, Strength::Named};
        }
        for (const Spelling& spelling : spellings_) {
            const bool has_number = digits > 0 && digits < 4 && spelling.exercise->number == leading_number(letters);
            if (letters == spelling.id || (has_number && letters.substr(digits) == spelling.id))
                return {spelling.exercise, Strength::Named};
            // 1.cu may be the first problem of this assignment, and is not put down to an exercise outside it.
            if (has_number && is_digits(shorter) && spelling.is_graded)
                return {spelling.exercise, Strength::Named, true};
        }
    }
    const Exercise* mentioned = mentioned_in(stem);
    return {mentioned, mentioned != nullptr ? Strength::Hinted : Strength::None};
}

PathClaim Claims::of(const std::string& path) const {
    const std::vector<std::string> parts = path_parts(path);
    if (parts.empty()) return {};
    const std::string stem = read_file_name(parts.back()).stem;
    const PathClaim own = of_stem(stem);
    if (own.strength == Strength::Named && !own.is_by_number) return own;

    const bool is_kernel = is_kernel_stem(stem);
    for (size_t place = parts.size() - 1; place-- > 0;) {
        const FileName name = read_file_name(parts[place]);
        const PathClaim folder = of_stem(name.kind == FileKind::Archive ? name.stem : parts[place]);
        // A number alone may count attempts or weeks, so it is only a hint.
        if (folder.is_by_number && is_kernel && only_exercise_ == nullptr) return {folder.exercise, Strength::Hinted};
        if (folder.exercise != nullptr && !folder.is_by_number) {
            if (is_kernel) return {folder.exercise, Strength::Named};
            return own.strength == Strength::Hinted ? own : PathClaim{folder.exercise, Strength::Nearby};
        }
        if (place > 0 && parts[place - 1] == "exercises") return own;  // Of an exercise that the course has dropped.
    }
    return is_kernel && only_exercise_ != nullptr ? PathClaim{only_exercise_, Strength::Named} : own;
}

// Empty if the course has no file whose path ends as this one does.
fs::path Claims::same_file_of_course(const std::string& path) const {
    const std::vector<std::string> parts = path_parts(path);
    if (spellings_.empty() || parts.size() < 2) return {};
    const fs::path course = spellings_[0].exercise->folder / ".." / "..";
    fs::path ending = parts.back();
    for (size_t place = parts.size() - 1; place-- > 0 && parts[place] != "..";) {
        ending = parts[place] / ending;
        std::error_code absent;
        const bool is_edited = parts[place] == "exercises" && parts.back() == "kernel.cu";
        if (is_edited) return {};
        if (fs::is_regular_file(course / ending, absent)) return course / ending;
    }
    return {};
}

bool Claims::is_course_file(const std::string& path, const std::string& bytes) const {
    const fs::path own = same_file_of_course(path);
    // A student may have given their answer a path that the course happens to have too.
    return !own.empty() &&
           (of(path).strength != Strength::Named || decode_source(read_file(own)) == decode_source(bytes));
}

bool Claims::is_course_page(const std::string& path) const { return !same_file_of_course(path).empty(); }

const Exercise* Claims::stub_among_all(const std::string& text, const SolveShape& shape,
                                       const Exercise* likeliest) const {
    if (likeliest != nullptr && is_as_handed_out(*likeliest, text)) return likeliest;
    for (const Spelling& other : spellings_) {
        if (other.exercise != likeliest && shape.could_be(shape_of(*other.exercise)) && other.exercise->is_stub(text))
            return other.exercise;
    }
    return nullptr;
}

}  // namespace cugrade
