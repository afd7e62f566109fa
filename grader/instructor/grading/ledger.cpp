#include "grader/instructor/grading/ledger.hpp"

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kLedgerHeading = "format\t1";

std::vector<std::string*> columns_of(Footing& footing) {
    std::vector<std::string*> columns = {&footing.pins, &footing.stamp};
    for (const BasisPart& part : kBasisParts) columns.push_back(&(footing.basis.*part.member));
    return columns;
}

}  // namespace

Ledger read_ledger(const fs::path& file) {
    Ledger ledger;
    const std::vector<std::string> lines = split(fs::exists(file) ? read_file(file) : "", '\n');
    if (lines[0] != kLedgerHeading) return ledger;
    for (const std::string& line : lines) {
        const std::vector<std::string> cells = split(line, '\t');
        Footing footing;
        const std::vector<std::string*> columns = columns_of(footing);
        if (cells.size() <= columns.size()) continue;
        for (size_t index = 0; index < columns.size(); ++index) *columns[index] = cells[index + 1];
        ledger[cells[0]] = footing;
    }
    return ledger;
}

void write_ledger(const fs::path& file, const Ledger& ledger) {
    std::string text(kLedgerHeading);
    for (const auto& entry : ledger) {
        Footing footing = entry.second;
        text += "\n" + entry.first;
        for (const std::string* column : columns_of(footing)) text += "\t" + *column;
    }
    write_file(file, text + "\n");
}

std::string cause_of_change(const Footing& before, const Footing& now, const std::string& cause_of_attempt) {
    std::vector<std::string> causes;
    for (const BasisPart& part : kBasisParts) {
        if (before.basis.*part.member != now.basis.*part.member) causes.emplace_back(part.cause);
    }
    if (causes.empty() && before.stamp != now.stamp) causes.push_back(cause_of_attempt);
    if (before.pins != now.pins) causes.emplace_back("the pinned GPU or toolkit changed");
    return join(causes, "; ");
}

}  // namespace cugrade
