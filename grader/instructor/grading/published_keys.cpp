#include "grader/instructor/grading/published_keys.hpp"

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kHeading = "format\t1";

std::vector<std::string*> columns_of(PublishedKey& published) {
    std::vector<std::string*> columns = {&published.pins, &published.stamp};
    for (const EvidenceKeyPart& part : kEvidenceKeyParts) columns.push_back(&(published.key.*part.member));
    return columns;
}

}  // namespace

PublishedKeys read_published_keys(const fs::path& file) {
    PublishedKeys published_keys;
    const std::vector<std::string> lines = split(fs::exists(file) ? read_file(file) : "", '\n');
    if (lines[0] != kHeading) return published_keys;
    for (const std::string& line : lines) {
        const std::vector<std::string> cells = split(line, '\t');
        PublishedKey published;
        const std::vector<std::string*> columns = columns_of(published);
        if (cells.size() <= columns.size()) continue;
        for (size_t index = 0; index < columns.size(); ++index) *columns[index] = cells[index + 1];
        published_keys[cells[0]] = published;
    }
    return published_keys;
}

void write_published_keys(const fs::path& file, const PublishedKeys& published_keys) {
    std::string text(kHeading);
    for (const auto& entry : published_keys) {
        PublishedKey published = entry.second;
        text += "\n" + entry.first;
        for (const std::string* column : columns_of(published)) text += "\t" + *column;
    }
    write_file(file, text + "\n");
}

std::string cause_of_change(const PublishedKey& before, const PublishedKey& now, const std::string& cause_of_attempt) {
    std::vector<std::string> causes;
    for (const EvidenceKeyPart& part : kEvidenceKeyParts) {
        if (before.key.*part.member != now.key.*part.member) causes.emplace_back(part.cause);
    }
    if (causes.empty() && before.stamp != now.stamp) causes.push_back(cause_of_attempt);
    if (before.pins != now.pins) causes.emplace_back("the pinned GPU or toolkit changed");
    return join(causes, "; ");
}

}  // namespace cugrade
