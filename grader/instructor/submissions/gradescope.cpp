#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <fstream>

#include "grader/instructor/submissions/platforms.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// The YAML of each record's submitters and time, by the submission's name. The rest is every attempt's test output:
// too much to hold, and of the students' making, so that it must not get to spoil the parsing for others.
std::map<std::string, std::string> wanted_sections(const fs::path& file) {
    std::ifstream input(file);
    if (!input) throw_system_error("cannot read " + printable(file.string()));
    std::map<std::string, std::string> records;
    std::string* record = nullptr;
    size_t key_indent = 0;
    bool is_wanted = false;
    for (std::string line; std::getline(input, line);) {
        const std::string_view text = trim(line);
        const size_t indent = line.find_first_not_of(' ');
        if (text.empty() || (indent == 0 && !text.ends_with(':'))) continue;
        if (indent == 0) {
            record = &records[replace_all(replace_all(text.substr(0, text.size() - 1), "\"", ""), "'", "")];
            key_indent = 0;
            continue;
        }
        if (key_indent == 0) key_indent = indent;
        if (indent == key_indent && !text.starts_with('-')) {
            const std::string key = bare_letters(before(text.substr(1), " "));
            is_wanted = key == "submitters" || key == "createdat";
        }
        if (is_wanted && record != nullptr) *record += line + "\n";
    }
    return records;
}

std::string scalar_text(const YAML::Node& node) {
    if (!node || !node.IsScalar()) return "";
    if (!node.Tag().ends_with("binary")) return readable_name(trim(node.Scalar()));
    const std::vector<unsigned char> bytes = YAML::DecodeBase64(node.Scalar());
    return readable_name(std::string(bytes.begin(), bytes.end()));
}

std::vector<Student> submitters_in(const std::string& yaml) {
    const YAML::Node record = YAML::Load(yaml);
    const std::string time = scalar_text(record[":created_at"]);
    std::vector<Student> students;
    for (const YAML::Node& submitter : record[":submitters"]) {
        Student student{.name = scalar_text(submitter[":name"])};
        // The address goes last, to be the id: a number may be filled in later in the term.
        std::string id = student.name;
        for (const std::string kind : {"sid", "email"}) {
            if (const std::string value = scalar_text(submitter[":" + kind]); !value.empty())
                id = student.identities[kind] = value;
        }
        if (id.empty()) continue;
        student.id = safe_name(id);
        if (!time.empty()) student.submitted_at = read_time(time).instant;
        students.push_back(std::move(student));
    }
    return students;
}

}  // namespace

std::vector<Upload> take_gradescope_uploads(std::vector<fs::path>& entries, std::vector<Notice>& notices) {
    const auto metadata = std::ranges::find_if(entries, [](const fs::path& entry) {
        return entry.filename() == kGradescopeMetadata && type_on_disk(entry) == EntryType::File;
    });
    if (metadata == entries.end()) return {};
    const fs::path folder = metadata->parent_path();
    std::map<std::string, std::string> records = wanted_sections(*metadata);
    entries.erase(metadata);

    std::vector<Upload> uploads;
    for (const auto& [name, yaml] : records) {
        const fs::path entry = folder / safe_name(name);
        Upload upload{.parts = {{entry, type_on_disk(entry) == EntryType::Folder ? "" : name}},
                      .is_from_platform = true};
        std::string reason = "it names no one";
        try {
            upload.submitters = submitters_in(yaml);
        } catch (const std::runtime_error& error) {
            reason = printable(error.what());
        }
        if (upload.submitters.empty()) {
            upload.submitters = {{.id = safe_name(name), .name = readable_name(name)}};
            notices.push_back(
                {"unmatched", safe_name(name), "",
                 fmt::format("Its record in {} is of no use ({}), so it is graded under its folder's name.",
                             kGradescopeMetadata, reason)});
        }
        std::erase(entries, entry);
        uploads.push_back(std::move(upload));
    }
    for (const fs::path& entry : entries) {
        if (type_on_disk(entry) != EntryType::Folder) continue;
        notices.push_back({"unmatched", safe_name(entry.filename().string()), "",
                           fmt::format("{} does not say whose this folder is, so it is graded under its own name.",
                                       kGradescopeMetadata)});
    }
    return uploads;
}

}  // namespace cugrade
