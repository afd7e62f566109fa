#include "harness/plan/gpu_name.hpp"

#include <algorithm>
#include <cctype>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::vector<std::string> words_of_name(std::string_view name) {
    std::string plain;
    for (const unsigned char letter : name)
        plain += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    std::vector<std::string> words = split(plain, ' ');
    std::erase(words, "");
    return words;
}

bool has_digit(const std::string& word) { return word.find_first_of("0123456789") != std::string::npos; }

bool makes_another_model(const std::string& word) { return word == "ti" || word == "super" || word == "laptop"; }

}  // namespace

bool names_gpu(std::string_view written, std::string_view gpu_name) {
    const std::vector<std::string> wanted = words_of_name(written);
    const std::vector<std::string> words = words_of_name(gpu_name);
    if (wanted.empty()) return false;
    // After the model's number, the last word may be cut short: "A100-SXM" for A100-SXM4.
    const bool may_be_cut = std::any_of(wanted.begin(), wanted.end() - 1, has_digit);
    for (size_t first = 0, last = wanted.size() - 1; last < words.size(); ++first, ++last) {
        if (std::equal(wanted.begin(), wanted.end() - 1, &words[first]) &&
            (may_be_cut ? words[last].starts_with(wanted.back()) : words[last] == wanted.back()))
            return last + 1 == words.size() || !makes_another_model(words[last + 1]);
    }
    return false;
}

}  // namespace cugrade
