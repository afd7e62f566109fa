#include "grader/instructor/handout/target_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/paths.hpp"

namespace cugrade {
namespace {

// For each path, the digests of what has been handed out there. While a run is under way, there may be two.
using Manifest = std::map<std::string, std::set<std::string>>;

Manifest read_manifest(const fs::path& file) {
    if (!fs::exists(file)) return {};
    try {
        const nlohmann::json stored = nlohmann::json::parse(read_file(file));
        if (stored.at("format") != 1) throw Error(file.string() + " was written by a newer cugrade. Use that one.");
        return stored.at("files").get<Manifest>();
    } catch (const nlohmann::json::exception& error) {
        throw Error(
            fmt::format("{} is damaged ({}). Restore it from git, or remove it: every file that differs is "
                        "then kept as it is.",
                        file.string(), error.what()));
    }
}

void write_manifest(const fs::path& file, const Manifest& manifest) {
    const nlohmann::ordered_json stored = {{"format", 1}, {"files", manifest}};
    const std::string text = stored.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
    if (!fs::exists(file) || read_file(file) != text) write_file(file, text);
}

// Neither `..` in a manifest nor a link in the folder may lead to a file elsewhere.
bool is_plainly_inside(const fs::path& folder, const fs::path& name) {
    fs::path path = folder;
    return name.is_relative() && std::ranges::none_of(name, [&](const fs::path& part) {
               return part == ".." || fs::is_symlink(path /= part);
           });
}

void remove_with_empty_folders(const fs::path& folder, fs::path name) {
    fs::remove(folder / name);
    for (name = name.parent_path(); !name.empty() && fs::is_empty(folder / name); name = name.parent_path())
        fs::remove(folder / name);
}

}  // namespace

void refuse_to_leak(const fs::path& folder, const Course& course, const fs::path& policy) {
    if (fs::exists(folder) && !fs::is_directory(folder)) throw Error(folder.string() + " is a file. Name a folder.");
    if (lies_within(course.root(), folder) || fs::exists(folder / "solutions"))
        throw Error(folder.string() + " holds a course or its solutions. Name a folder of its own for the handout.");
    if (lies_within(folder, course.root() / "exercises") || lies_within(folder, course.root() / "solutions"))
        throw Error(folder.string() + " lies among the course's own files. Name a folder elsewhere.");
    if (!policy.empty() && lies_within(policy, folder))
        throw Error(fmt::format("the policy is inside {}, where students would get it. Move it out.", folder.string()));
}

void refuse_foreign_folder(const fs::path& folder) {
    if (!fs::exists(folder) || fs::exists(folder / kKitFolder)) return;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        const std::string name = file.filename();
        if (name.starts_with('.') || name.starts_with("README") || name.starts_with("LICENSE")) continue;
        throw Error(fmt::format(
            "{} is no handout, and students would get what it holds, such as {}. Name a new or empty folder.",
            folder.string(), name));
    }
}

FolderChanges update_folder(const FileSet& files, const fs::path& folder) {
    const fs::path manifest_file = folder / kKitFolder / "handout.json";
    Manifest known = read_manifest(manifest_file);
    Manifest latest;
    for (const auto& [name, content] : files) {
        const std::string digest = sha256(content);
        latest[name] = {digest};
        known[name].insert(digest);
    }
    write_manifest(manifest_file, known);

    FolderChanges changes;
    for (const auto& [name, digests] : known) {
        const fs::path file = folder / name;
        const auto wanted = files.find(name);
        const bool exists = fs::exists(fs::symlink_status(file));
        const bool is_plain = is_plainly_inside(folder, name) && (!exists || fs::is_regular_file(file));
        const std::string digest = exists && is_plain ? sha256(read_file(file)) : "";
        if (!is_plain || (exists && !digests.contains(digest))) {
            changes.kept.emplace_back(name);
        } else if (wanted == files.end()) {
            if (exists) remove_with_empty_folders(folder, changes.removed.emplace_back(name));
        } else if (!latest.at(name).contains(digest)) {
            write_file(file, wanted->second);
            if (wanted->second.starts_with("#!")) {
                fs::permissions(file, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                                fs::perm_options::add);
            }
            changes.written.emplace_back(name);
        }
    }
    write_manifest(manifest_file, latest);
    return changes;
}

}  // namespace cugrade
