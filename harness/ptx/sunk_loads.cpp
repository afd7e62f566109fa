#include "harness/ptx/sunk_loads.hpp"

#include <algorithm>
#include <set>

#include "harness/base/error.hpp"
#include "harness/ptx/module.hpp"

namespace cugrade::ptx {
namespace {

// The line and column of each inlined call that leads to a statement, and then its own, as far as they are the user's.
// Such places sort in the order of the source.
using SourcePlace = std::vector<std::pair<int, int>>;

SourcePlace source_place_of(const Function& function, int location, const std::set<int>& own_files) {
    SourcePlace place;
    for (; location >= 0; location = function.locations[location].inlined_at) {
        const Location& at = function.locations[location];
        if (own_files.contains(at.file) && at.line > 0) place.emplace(place.begin(), at.line, at.column);
    }
    return place;
}

bool sinks_a_load(const Function& function, const std::set<int>& own_files) {
    std::set<std::string_view> passed_labels;
    std::map<std::string_view, SourcePlace> open_branches;  // By the label that they skip to.
    std::set<SourcePlace> loads;
    for (const Statement& statement : function.statements) {
        passed_labels.insert(statement.label);
        open_branches.erase(statement.label);
        const std::string& name = statement.mnemonic;
        if (name.starts_with("bra") && !statement.guard.name.empty() && !statement.operands.empty()) {
            if (passed_labels.contains(statement.operands[0].name)) continue;
            SourcePlace& last = open_branches[statement.operands[0].name];
            last = std::max(last, source_place_of(function, statement.location, own_files));
        } else if (name.starts_with("ld.") && !name.starts_with("ld.param")) {
            const SourcePlace load = source_place_of(function, statement.location, own_files);
            // An unrolled loop repeats a load after the tests of the turn before.
            if (load.empty() || !loads.insert(load).second) continue;
            const auto is_later = [&](const auto& branch) { return load < branch.second; };
            if (std::any_of(open_branches.begin(), open_branches.end(), is_later)) return true;
        }
    }
    return false;
}

}  // namespace

bool has_sunk_load(std::string_view text, const std::map<std::string, std::string>& own_files) {
    Module module;
    try {
        module = parse(text);
    } catch (const Error&) {
        return false;
    }
    std::set<int> numbers;
    for (const auto& [number, path] : module.files) {
        if (own_files.contains(path)) numbers.insert(number);
    }
    return std::any_of(module.functions.begin(), module.functions.end(),
                       [&](const Function& function) { return sinks_a_load(function, numbers); });
}

}  // namespace cugrade::ptx
