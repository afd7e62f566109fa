#include "grader/instructor/submissions/group_work.hpp"

#include <algorithm>
#include <map>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {

bool could_be_one_person(const NamesOfNumber& names) {
    constexpr size_t kTellingSize = 3;
    const std::string uploaded = bare_letters(names.on_upload);
    const std::vector<std::string> words = bare_words(names.in_list);
    size_t longest = 0;
    for (const std::string& word : words) longest = std::max(longest, word.size());
    return words.empty() || contains(join(words, ""), uploaded) ||
           std::ranges::any_of(words, [&](const std::string& word) {
               return word.size() >= std::min(kTellingSize, longest) && contains(uploaded, word);
           });
}

// Those who are in no group hand in under their own names, so one sign is all that there may be. Canvas writes a
// student's whole name, and a group's may have parts of its members'.
std::string canvas_group_among(const std::vector<NamesOfNumber>& names) {
    for (const NamesOfNumber& one : names) {
        const std::string uploaded = bare_letters(one.on_upload);
        const std::string listed = bare_letters(one.in_list);
        if (!uploaded.empty() && !listed.empty() && !std::ranges::is_permutation(uploaded, listed))
            return one.on_upload;
    }
    return "";
}

// All are groups or none is, so a few other names are only new ones. Under blind marking all have the same.
std::string moodle_group_among(const std::vector<NamesOfNumber>& names) {
    std::map<std::string, size_t> bearers;
    for (const NamesOfNumber& one : names) ++bearers[one.on_upload];
    std::vector<std::string> others;
    for (const NamesOfNumber& one : names) {
        if (bearers[one.on_upload] == 1 && !could_be_one_person(one)) others.push_back(one.on_upload);
    }
    return !others.empty() && 2 * others.size() >= names.size() ? others[0] : "";
}

}  // namespace cugrade
