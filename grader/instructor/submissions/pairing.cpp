#include "grader/instructor/submissions/pairing.hpp"

#include <algorithm>
#include <functional>

#include "grader/instructor/submissions/file_kinds.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

using Signs = std::vector<std::string>;

Signs identities_with_kinds(const Student& student) {
    Signs signs;
    for (const auto& [kind, value] : student.identities) signs.push_back(kind + ":" + comparable(value));
    return signs;
}

// "Ada Example" is also "Example, Ada", and Canvas's "exampleada".
Signs turns_of_name(const std::string& name) {
    std::vector<std::string> words = bare_words(name);
    Signs signs;
    for (size_t turn = 0; turn < words.size(); ++turn) {
        signs.push_back(join(words, ""));
        std::rotate(words.begin(), words.begin() + 1, words.end());
    }
    return signs;
}

// Two people may have one name, but not one number. An address may have changed.
bool are_known_to_differ(const Student& left, const Student& right) {
    return std::any_of(left.identities.begin(), left.identities.end(), [&](const auto& identity) {
        const auto other = right.identities.find(identity.first);
        return identity.first != "email" && other != right.identities.end() &&
               comparable(other->second) != comparable(identity.second);
    });
}

class Pairer {
public:
    Pairer(const std::vector<Student>& submitters, const std::vector<RosterRow>& roster)
        : submitters_(submitters), roster_(roster) {}

    void pair_by(const std::function<Signs(const Student&)>& of_submitter,
                 const std::function<Signs(const RosterRow&)>& of_row) {
        std::map<std::string, std::set<size_t>> rows_by_sign;
        for (size_t row = 0; row < roster_.size(); ++row) {
            if (paired_rows_.contains(row)) continue;
            for (const std::string& sign : of_row(roster_[row])) {
                if (!sign.empty()) rows_by_sign[sign].insert(row);
            }
        }
        std::map<size_t, std::set<size_t>> fitting_rows;
        std::map<size_t, std::set<size_t>> fitting_submitters;
        for (size_t submitter = 0; submitter < submitters_.size(); ++submitter) {
            if (pairing_.row_by_submitter.contains(submitter)) continue;
            for (const std::string& sign : of_submitter(submitters_[submitter])) {
                for (const size_t row : rows_by_sign[sign]) {
                    if (are_known_to_differ(submitters_[submitter], roster_[row].student)) continue;
                    fitting_rows[submitter].insert(row);
                    fitting_submitters[row].insert(submitter);
                }
            }
        }
        for (const auto& [row, submitters] : fitting_submitters) {
            const size_t submitter = *submitters.begin();
            if (submitters.size() > 1 || fitting_rows[submitter].size() > 1) {
                pairing_.doubtful_rows.insert(row);
                continue;
            }
            pairing_.row_by_submitter[submitter] = row;
            pairing_.doubtful_rows.erase(row);
            paired_rows_.insert(row);
        }
    }

    const Pairing& pairing() const { return pairing_; }

private:
    const std::vector<Student>& submitters_;
    const std::vector<RosterRow>& roster_;
    std::set<size_t> paired_rows_;
    Pairing pairing_;
};

Signs names_for_a_folder(const RosterRow& row) {
    Signs signs = {comparable(row.id)};
    for (const auto& [kind, value] : row.student.identities) {
        signs.push_back(comparable(value));
        if (kind == "email") signs.push_back(comparable(before(value, "@")));
    }
    return signs;
}

Signs identity_values(const Student& student) {
    Signs signs;
    for (const auto& identity : student.identities) signs.push_back(comparable(identity.second));
    return signs;
}

}  // namespace

Pairing pair_with_roster(const std::vector<Student>& submitters, const std::vector<RosterRow>& roster) {
    std::vector<std::string> ids;
    ids.reserve(submitters.size());
    for (const Student& submitter : submitters) ids.push_back(submitter.id);
    const size_t assignment_size = shared_prefix(ids).size();  // Clones are named as in lab1-LOGIN.
    const auto plain_id = [](const Student& student) { return Signs{comparable(student.id)}; };
    const auto exact_id = [](const Student& student) { return Signs{composed(student.id)}; };

    Pairer pairer(submitters, roster);
    pairer.pair_by(plain_id, [](const RosterRow& row) { return Signs{comparable(row.folder)}; });
    pairer.pair_by(exact_id, [](const RosterRow& row) { return Signs{row.id}; });
    pairer.pair_by(identities_with_kinds, [](const RosterRow& row) { return identities_with_kinds(row.student); });
    pairer.pair_by(plain_id, names_for_a_folder);
    pairer.pair_by(identity_values, [](const RosterRow& row) { return Signs{comparable(row.id)}; });
    pairer.pair_by(
        [&](const Student& student) {
            return student.identities.empty() ? Signs{comparable(student.id.substr(assignment_size))} : Signs();
        },
        names_for_a_folder);
    pairer.pair_by(
        [](const Student& student) {
            return student.identities.contains("email") ? Signs{caseless(before(student.identities.at("email"), "@"))}
                                                        : Signs();
        },
        [](const RosterRow& row) {
            return row.student.identities.contains("login") ? Signs{caseless(row.student.identities.at("login"))}
                                                            : Signs();
        });
    pairer.pair_by([](const Student& student) { return Signs{bare_letters(student.name)}; },
                   [](const RosterRow& row) { return turns_of_name(row.student.name); });
    return pairer.pairing();
}

bool mentions(const std::string& file_name, const RosterRow& row) {
    const std::vector<std::string> words = bare_words(file_name);
    const auto is_there = [&](const std::string& wanted) {
        return std::any_of(words.begin(), words.end(),
                           [&](const std::string& word) { return comparable(word) == comparable(wanted); });
    };
    Signs signs = names_for_a_folder(row);
    signs.push_back(row.student.name);
    return std::any_of(signs.begin(), signs.end(), [&](const std::string& sign) {
        const std::vector<std::string> wanted = bare_words(sign);
        return !wanted.empty() && (is_there(join(wanted, "")) || std::all_of(wanted.begin(), wanted.end(), is_there));
    });
}

}  // namespace cugrade
