// Aliases are drawn at random and kept in the history. They are not computed from an id or a seed, which students may
// know.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// No word should look like a person's name, or say anything of a person or of speed.
constexpr std::string_view kAliasAdjectives =
    "Arctic Autumn Azure Bronze Cloudy Coastal Cobalt Copper Cosmic Crimson Distant Golden Granite Leafy Lunar Marble "
    "Mossy Orange Painted Polar Purple Rainy Silver Snowy Solar Starry Tidal Tropical Velvet Windy Wooden Woven";
constexpr std::string_view kAliasNouns =
    "Anchor Balloon Beacon Bridge Canyon Castle Comet Compass Fountain Galaxy Garden Glacier Harbour Island Kettle "
    "Kite "
    "Ladder Lagoon Lantern Magnet Mountain Nebula Orchard Pebble Pencil Planet Prism Pyramid Tower Valley Violin "
    "Volcano";

class AliasMaker {
public:
    explicit AliasMaker(const History& history) {
        for (const auto& [id, past] : history.students) taken_.insert(past.alias);
        for (const auto& [group, alias] : history.group_aliases) taken_.insert(alias);
    }

    // Draws an alias if `stored` has none.
    const std::string& fill(std::string& stored) {
        // The numbers grow with the class, so most aliases are always free.
        const size_t numbers = 90 + taken_.size() / 100;
        while (stored.empty()) {
            const std::string drawn = fmt::format("{} {} {}", adjectives_[below(adjectives_.size())],
                                                  nouns_[below(nouns_.size())], 10 + below(numbers));
            if (taken_.insert(drawn).second) stored = drawn;
        }
        return stored;
    }

private:
    size_t below(size_t end) { return std::uniform_int_distribution<size_t>(0, end - 1)(entropy_); }

    std::vector<std::string> adjectives_ = split(kAliasAdjectives, ' ');
    std::vector<std::string> nouns_ = split(kAliasNouns, ' ');
    std::set<std::string> taken_;
    std::random_device entropy_;
};

}  // namespace

void give_aliases(History& history, ClassMarks& marks) {
    const auto is_timed = [](const AssignedExercise& assigned) { return assigned.spec.timing.has_value(); };
    if (std::ranges::none_of(marks.policy.exercises, is_timed)) return;
    AliasMaker maker(history);
    std::map<std::string, std::map<std::string, std::vector<StudentMarks*>>> by_group_and_files;
    for (StudentMarks& marked : marks.students) {
        const Student& student = marked.student;
        marked.alias = maker.fill(history.students[student.id].alias);
        if (!student.group.empty() && !student.files.empty())
            by_group_and_files[caseless(student.group)][digest_of_files(student)].push_back(&marked);
    }
    // A member with other files keeps their own alias, so the rest of the group does not learn that member's speed.
    for (const auto& [group, by_files] : by_group_and_files) {
        const std::vector<StudentMarks*>& most =
            std::ranges::max_element(by_files, {}, [](const auto& files) { return files.second.size(); })->second;
        if (most.size() < 2) continue;
        for (StudentMarks* member : most) member->alias = maker.fill(history.group_aliases[short_digest({group})]);
    }
}

}  // namespace cugrade
