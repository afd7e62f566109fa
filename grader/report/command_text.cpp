#include "grader/report/command_text.hpp"

#include <cerrno>

#include "grader/course/course.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool is_nearest_course(const fs::path& course) {
    try {
        return fs::equivalent(Course("").root(), course);
    } catch (const std::exception&) {
        return false;  // There is none here.
    }
}

}  // namespace

std::string typed_program(const fs::path& program) {
    std::error_code absent;
    if (fs::equivalent(program_on_path(program.filename()), program, absent)) return program.filename();
    const fs::path whole = fs::weakly_canonical(fs::absolute(program).parent_path()) / program.filename();
    std::string near = whole.lexically_relative(fs::current_path());
    if (!contains(near, "/") || near.starts_with('-')) near.insert(0, "./");
    return near.size() < whole.native().size() ? near : whole.string();
}

fs::path this_program() {
    std::error_code absent;
    const bool is_named = fs::equivalent(program_invocation_name, "/proc/self/exe", absent);
    return is_named ? fs::absolute(program_invocation_name) : fs::read_symlink("/proc/self/exe");
}

std::string typed_command(std::vector<std::string> words, const fs::path& course) {
    words.insert(words.begin(), typed_program(this_program()));
    if (!course.empty() && !is_nearest_course(course)) words.insert(words.end(), {"--course", course});
    return typed_line(words);
}

}  // namespace cugrade
