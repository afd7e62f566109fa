#include "grader/instructor/submissions/uploads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/instructor/submissions/claims.hpp"
#include "grader/instructor/submissions/gradescope.hpp"
#include "grader/instructor/submissions/limits.hpp"

#include "grader/instructor/submissions/repository.hpp"
#include "grader/instructor/submissions/unpack.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

bool is_folder(const fs::path& entry) { return type_on_disk(entry) == EntryType::Folder; }

bool is_archive(const fs::path& entry) {
    return type_on_disk(entry) == EntryType::File && read_file_name(entry.string()).kind == FileKind::Archive;
}

std::vector<fs::path> entries_but_litter(const fs::path& folder) {
    try {
        std::vector<fs::path> entries = entries_in(folder);
        std::erase_if(entries, [](const fs::path& entry) { return is_litter(entry.filename().string()); });
        return entries;
    } catch (const Refusal& refusal) {
        throw Error(fmt::format("{} {}.", printable(folder.string()), refusal.what()));
    }
}

Download unpacked_download(const std::vector<fs::path>& entries, const CanvasUsers& users) {
    std::vector<EntryName> names;
    for (const fs::path& entry : entries) names.push_back({entry.filename(), is_folder(entry)});
    return download_by_names(names, users);
}

// By its first entries, which is enough for a platform's own archive and cheap for a student's.
Download packed_download(const fs::path& archive, const CanvasUsers& users) {
    constexpr int kEntriesSeen = 20;
    if (!is_archive(archive)) return Download::No;
    std::vector<EntryName> names;
    try {
        ArchiveReader reader = ArchiveReader::of_file(archive);
        for (int seen = 0; seen < kEntriesSeen; ++seen) {
            const std::optional<ArchiveEntry> entry = reader.next();
            if (!entry || entry->bytes > kMaxArchiveBytes) break;
            const std::vector<std::string> parts = path_parts(entry->path);
            if (parts.empty()) continue;
            if (parts[0].starts_with("assignment_") && parts[0].ends_with("_export")) return Download::Yes;
            names.push_back({parts[0], parts.size() > 1});
        }
    } catch (const Refusal&) {
        return download_by_names(names, users);  // Whoever unpacks it meets the same fault.
    }
    return download_by_names(names, users);
}

bool is_one_students_work(const fs::path& folder, const Claims& claims) {
    const std::vector<fs::path> entries = entries_but_litter(folder);
    return is_repository(folder) || std::any_of(entries.begin(), entries.end(), [&](const fs::path& entry) {
               const std::string name = readable_name(entry.filename().string());
               const PathClaim claim = claims.of(name);
               return name == "exercises" || name == "kernel.cu" ||
                      (claim.strength == Strength::Named && !claim.is_by_number);
           });
}

}  // namespace

Uploads::Uploads(const IntakeSettings& settings, CanvasUsers users) : settings_(settings), users_(std::move(users)) {
    const fs::path folder = class_folder();
    const auto is_handout = [&](const Exercise* exercise) { return fs::exists(folder / "exercises" / exercise->name); };
    if (std::any_of(settings.exercises.begin(), settings.exercises.end(), is_handout)) {
        throw Error(fmt::format(
            "{} is one copy of the course, not a class. Name the folder that holds a folder for each student.",
            printable(settings.submissions.string())));
    }
    add_folder(folder, 0);
    notice_unowned_refusals();
    doubt_canvas_names();
    if (uploads_.empty()) {
        throw Error(
            fmt::format("{} holds no submission. It should hold a folder or an archive for each student, or be a "
                        "download from Canvas, Moodle, Gradescope or Blackboard.",
                        printable(settings.submissions.string())));
    }
}

// Of a folder or an archive.
Download Uploads::download_in(const fs::path& entry) const {
    if (!is_folder(entry)) return packed_download(entry, users_);
    return ::access(entry.c_str(), R_OK | X_OK) == 0 ? unpacked_download(entries_but_litter(entry), users_)
                                                     : Download::No;
}

// A download among the submissions, such as that of the late work, is read as a part of the class.
void Uploads::add_folder(const fs::path& folder, int depth) {
    constexpr int kDeepest = 3;
    std::vector<fs::path> entries = entries_but_litter(folder);
    const bool from_platform = unpacked_download(entries, users_) != Download::No;
    const bool files_are_students = settings_.exercises.size() == 1 && !from_platform &&
                                    std::none_of(entries.begin(), entries.end(), is_folder) &&
                                    !is_one_students_work(folder, Claims(settings_));
    for (Upload& upload : take_gradescope_uploads(entries, notices_)) add(std::move(upload));
    for (Upload& upload : take_blackboard_uploads(entries, settings_.zone)) add(std::move(upload));
    std::vector<std::pair<fs::path, Download>> others;
    bool has_download = from_platform;
    for (const fs::path& entry : entries) {
        std::optional<Upload> upload = moodle_upload(entry);
        if (!upload && from_platform) upload = canvas_upload(entry, users_);
        if (upload) {
            add(std::move(*upload));
            continue;
        }
        const bool may_be_download = depth < kDeepest && !entry.filename().native().starts_with('.');
        others.emplace_back(entry, may_be_download ? download_in(entry) : Download::No);
        has_download = has_download || others.back().second == Download::Yes;
    }
    for (const auto& [entry, download] : others) {
        if (download == Download::Yes || (download == Download::OfOne && has_download))
            add_folder(is_folder(entry) ? entry : unpacked(entry), depth + 1);
        else
            add_plain(entry, files_are_students);
    }
}

fs::path Uploads::unpacked(const fs::path& archive) {
    if (!scratch_) scratch_.emplace();
    fs::path folder = scratch_->path() / std::to_string(++archives_unpacked_);
    fs::create_directory(folder);
    unpack_class(archive, folder, settings_.reads_documents, refusals_);
    return folder;
}

// A folder's only folder is a student, unless it is a download. An archive's is the class, unless it is one's work.
fs::path Uploads::class_folder() {
    std::error_code absent;
    if (!fs::exists(settings_.submissions, absent))
        throw Error(fmt::format("{} does not exist.", printable(settings_.submissions.string())));
    const Claims claims(settings_);
    fs::path folder = fs::is_directory(settings_.submissions) ? settings_.submissions : unpacked(settings_.submissions);
    for (fs::path inner = folder;;) {
        std::vector<fs::path> entries = entries_but_litter(inner);
        if (unpacked_download(entries, users_) != Download::No) return inner;
        // A roster, or what was refused, beside the only folder must not make a student of that.
        std::erase_if(entries, [](const fs::path& entry) {
            const bool is_no_work =
                read_file_name(entry.string()).kind == FileKind::Other || entry.filename().native().starts_with('.');
            return is_no_work && type_on_disk(entry) == EntryType::File;
        });
        if (entries.size() != 1) return folder;
        if (archives_unpacked_ < 2 && packed_download(entries[0], users_) != Download::No) {
            folder = inner = unpacked(entries[0]);
            continue;
        }
        if (!is_folder(entries[0]) || ::access(entries[0].c_str(), R_OK | X_OK) != 0) return folder;
        inner = entries[0];
        if (is_one_students_work(inner, claims)) return download_in(inner) != Download::No ? inner : folder;
        if (scratch_ && inner.parent_path() == folder) folder = inner;
    }
}

void Uploads::notice_unowned_refusals() {
    std::set<fs::path> owned;
    for (const Upload& upload : uploads_) {
        for (const UploadPart& part : upload.parts) owned.insert(part.on_disk);
    }
    for (const auto& [path, reason] : refusals_) {
        fs::path above = path;
        while (above.has_relative_path() && !owned.contains(above)) above = above.parent_path();
        if (above.has_relative_path()) continue;
        const std::string name = join(path_parts(readable_name(path.filename().string())), "/");
        notices_.push_back({"refused", "", "", fmt::format("{} {}, and was not read.", name, reason)});
    }
}

// Canvas's names are the only ones that a class could have by chance: lab_1_4021_a.zip and lab_1_4022_b.zip.
void Uploads::doubt_canvas_names() {
    for (Upload& upload : uploads_) {
        Student& student = upload.submitters[0];
        if (!student.identities.contains("canvas") || users_.confirms(student)) continue;
        std::set<std::string> names;
        size_t archives = 0;
        for (const UploadPart& part : upload.parts) {
            if (names.insert(part.name).second && is_archive(part.on_disk)) ++archives;
        }
        std::set<fs::path> entries;
        for (const UploadPart& part : upload.parts) entries.insert(part.on_disk.filename());
        constexpr size_t kMostArchivesOfOne = 4;
        const bool is_odd = archives > 1 || names.size() < entries.size();
        if (!is_odd || (!is_short_number(student.identities.at("canvas")) && entries.size() <= kMostArchivesOfOne))
            continue;
        student.assumptions.push_back({.kind = "unmatched",
                                       .doubt = fmt::format("{} files are taken for this one student's, since Canvas "
                                                            "names files so. They could be several students'.",
                                                            entries.size()),
                                       .remedy = "If they are, name each for its student alone.",
                                       .confirming = "grade them as one student's"});
    }
}

void Uploads::add(Upload upload) {
    if (upload.submitters.size() == 1) {
        const auto [known, is_new] = upload_by_id_.emplace(upload.submitters[0].id, uploads_.size());
        if (!is_new) {
            Upload& earlier = uploads_[known->second];
            earlier.parts.insert(earlier.parts.end(), upload.parts.begin(), upload.parts.end());
            Student& student = earlier.submitters[0];
            student.punctuality = std::max(student.punctuality, upload.submitters[0].punctuality);
            earlier.earlier_attempts.merge(upload.earlier_attempts);
            student.submitted_at = std::max(student.submitted_at, upload.submitters[0].submitted_at);
            return;
        }
    }
    uploads_.push_back(std::move(upload));
}

void Uploads::add_plain(const fs::path& entry, bool files_are_students) {
    const std::string name = entry.filename();
    const FileName file = read_file_name(name);
    const auto add_student = [&](const std::string& id, const std::string& own_name) {
        add({{{.id = safe_name(id), .name = readable_name(id)}}, {{entry, own_name}}});
    };
    const auto refused = refusals_.find(entry);
    if (!name.starts_with('.')) {
        const bool may_be_folder =
            type_on_disk(entry) == EntryType::Link || (refused != refusals_.end() && file.kind == FileKind::Other);
        if (is_folder(entry))
            return add_student(file.extension == ".git" && is_repository(entry) ? file.stem : name, "");
        if (may_be_folder && file.kind == FileKind::Other) return add_student(name, "");
        // The student's name is no part of the path, where it could be taken for an exercise's.
        if (file.kind == FileKind::Archive) return add_student(file.stem, "upload.zip");
        if (file.kind == FileKind::Source && files_are_students) return add_student(file.stem, "kernel.cu");
        if (file.kind != FileKind::Other) loose_work_.push_back(readable_name(name));
    }
    if (refused != refusals_.end()) return;
    notices_.push_back(
        {"unmatched", "", "",
         fmt::format("{} is no one's, as far as its name tells, and is not graded. If it is a student's, move "
                     "it into a folder with their id as its name.",
                     readable_name(name))});
}

}  // namespace cugrade
