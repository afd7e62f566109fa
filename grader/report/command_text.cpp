#include "grader/report/command_text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "grader/course/course.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/build_dir.hpp"

namespace cugrade {
namespace {

std::string shell_word(const std::string& word) {
    if (!word.empty() && is_safe_for_shell(word)) return word;
    if (printable(word) == word && word.find_first_of("\n\t") == std::string::npos)
        return "'" + replace_all(word, "'", R"('\'')") + "'";
    std::string escaped;
    for (const unsigned char byte : word) {
        const std::string letter(1, static_cast<char>(byte));
        escaped += is_safe_for_shell(letter) ? letter : fmt::format("\\{:03o}", byte);
    }
    return "$'" + escaped + "'";
}

bool is_nearest_course(const fs::path& course) {
    try {
        return fs::equivalent(Course("").root(), course);
    } catch (const std::exception&) {
        return false;  // There is none here.
    }
}

}  // namespace

std::string typed_line(const std::vector<std::string>& words) {
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const std::string& word : words) quoted.push_back(shell_word(word));
    return join(quoted, " ");
}

fs::path program_on_path(const std::string& name) {
    const char* folders = std::getenv("PATH");
    std::error_code absent;
    for (const std::string& folder : split(folders != nullptr ? folders : "", ':')) {
        fs::path file = fs::path(folder) / name;
        if (fs::is_regular_file(file, absent) && ::access(file.c_str(), X_OK) == 0) return file;
    }
    return {};
}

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
