// Finds the roster's row for each student who handed something in.
#include <algorithm>

#include "grader/instructor/submissions/file_names.hpp"
#include "grader/instructor/submissions/roster.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

using Keys = std::vector<std::string>;

Keys identities_of(const Student& student, bool with_kinds) {
    Keys keys;
    for (const auto& [kind, value] : student.identities)
        keys.push_back((with_kinds ? kind + ":" : "") + comparable(value));
    return keys;
}

std::string login_in_address(const Student& student) { return comparable(before(student.identity("email"), "@")); }

Keys names_for_a_folder(const RosterRow& row) {
    Keys keys = identities_of(row.student, false);
    keys.insert(keys.end(), {comparable(row.id), login_in_address(row.student)});
    return keys;
}

// "Ada Example" is also "Example, Ada", and Canvas's "exampleada".
Keys rotations_of_name(const RosterRow& row) {
    Keys keys;
    for (Keys words = bare_words(row.student.name); keys.size() < words.size();
         std::ranges::rotate(words, words.begin() + 1))
        keys.push_back(join(words, ""));
    return keys;
}

// Two people may have one name, but not one number. An address may have changed.
bool are_known_to_differ(const Student& left, const Student& right) {
    return std::ranges::any_of(left.identities, [&](const auto& identity) {
        const auto& [kind, value] = identity;
        return kind != "email" && right.identities.contains(kind) &&
               comparable(right.identities.at(kind)) != comparable(value);
    });
}

}  // namespace

RosterMatch match_with_roster(const std::vector<Student>& submitters, const std::vector<RosterRow>& roster) {
    RosterMatch match;
    std::set<size_t> matched_rows;
    const auto match_by = [&](const std::function<Keys(const Student&)>& of_submitter,
                              const std::function<Keys(const RosterRow&)>& of_row) {
        std::map<std::string, std::set<size_t>> rows_by_key;
        for (size_t row = 0; row < roster.size(); ++row) {
            for (const std::string& key : matched_rows.contains(row) ? Keys() : of_row(roster[row]))
                rows_by_key[key].insert(row);
        }
        rows_by_key.erase("");
        std::map<size_t, std::set<size_t>> fitting_rows;
        std::map<size_t, std::set<size_t>> fitting_submitters;
        for (size_t index = 0; index < submitters.size(); ++index) {
            for (const std::string& key :
                 match.row_by_submitter.contains(index) ? Keys() : of_submitter(submitters[index])) {
                for (const size_t row : rows_by_key[key]) {
                    if (are_known_to_differ(submitters[index], roster[row].student)) continue;
                    fitting_rows[index].insert(row);
                    fitting_submitters[row].insert(index);
                }
            }
        }
        for (const auto& [row, fitting] : fitting_submitters) {
            match.doubtful_rows.insert(row);
            if (fitting.size() > 1 || fitting_rows[*fitting.begin()].size() > 1) continue;
            match.row_by_submitter[*fitting.begin()] = row;
            match.doubtful_rows.erase(row);
            matched_rows.insert(row);
        }
    };
    Keys ids;
    for (const Student& submitter : submitters) ids.push_back(submitter.id);
    const size_t prefix = shared_prefix(ids).size();  // Clones are named as in lab1-LOGIN.
    const auto plain_id = [](auto& one) { return Keys{comparable(one.id)}; };

    match_by(plain_id, [](auto& row) { return Keys{comparable(row.folder)}; });
    match_by([](auto& one) { return Keys{composed(one.id)}; }, [](auto& row) { return Keys{row.id}; });
    match_by([](auto& one) { return identities_of(one, true); },
             [](auto& row) { return identities_of(row.student, true); });
    match_by(plain_id, names_for_a_folder);
    match_by([](auto& one) { return identities_of(one, false); }, plain_id);
    match_by([&](auto& one) { return Keys{one.identities.empty() ? comparable(one.id.substr(prefix)) : ""}; },
             names_for_a_folder);
    match_by([](auto& one) { return Keys{login_in_address(one)}; },
             [](auto& row) { return Keys{comparable(row.student.identity("login"))}; });
    match_by([](auto& one) { return Keys{bare_letters(one.name)}; }, rotations_of_name);
    return match;
}

bool mentions(const std::string& file_name, const RosterRow& row) {
    const Keys words = bare_words(file_name);
    const auto is_there = [&](const std::string& word) {
        return std::ranges::count(words, comparable(word), comparable) > 0;
    };
    Keys keys = names_for_a_folder(row);
    keys.push_back(row.student.name);
    return std::ranges::any_of(keys, [&](const std::string& key) {
        const Keys wanted = bare_words(key);
        return !wanted.empty() && (is_there(join(wanted, "")) || std::ranges::all_of(wanted, is_there));
    });
}

}  // namespace cugrade
