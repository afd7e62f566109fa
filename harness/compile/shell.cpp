#include "harness/compile/shell.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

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

}  // namespace cugrade
