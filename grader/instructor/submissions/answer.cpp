#include "grader/instructor/submissions/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/instructor/submissions/limits.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

bool can_be_staged(const fs::path& header) {
    const auto is_plain = [](const fs::path& part) {
        return safe_name(part.string()) == part && caseless(part.string()) != "kernel.cu";
    };
    return header.is_relative() && header.native().size() <= kMaxPathBytes &&
           std::all_of(header.begin(), header.end(), is_plain);
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

bool is_same_text(const std::string& left, const std::string& right) {
    return left == right || decode_source(left).value_or(left) == decode_source(right).value_or(right);
}

// Whether one of the two would have to be a folder for the other to be written.
bool clashes(const std::string& header, const std::map<std::string, std::string>& headers) {
    return std::any_of(headers.begin(), headers.end(), [&](const auto& other) {
        return header.starts_with(other.first + "/") || other.first.starts_with(header + "/");
    });
}

}  // namespace

bool ChosenFile::is_same_as(const ChosenFile& other) const {
    const auto is_same_header = [](const auto& left, const auto& right) {
        return left.first == right.first && is_same_text(left.second, right.second);
    };
    return is_same_text(bytes, other.bytes) &&
           std::equal(headers.begin(), headers.end(), other.headers.begin(), other.headers.end(), is_same_header);
}

AnswerGatherer::AnswerGatherer(const std::vector<Item>& items) {
    for (const Item& item : items) {
        if (item.kind != FileKind::Header) continue;
        const FileName name = read_file_name(item.place.path);
        by_file_name_.emplace(caseless(name.stem + name.extension), &item);
        for (const std::string& stem : stems_behind(name.stem))
            headers_[{item.place.upload, caseless(folder_of(item.place.path) + stem + name.extension)}].push_back(
                &item);
    }
}

// The file of that very name, or else those that had it before a change of case, a copy's mark or a flat upload.
std::vector<const Item*> AnswerGatherer::headers_meant(const std::string& header, const Place& source) const {
    for (const std::string& name : {header, fs::path(header).filename().string()}) {
        const std::string path = folder_of(source.path) + readable_name(name);
        const FileName file = read_file_name(path);
        const auto found = headers_.find({source.upload, caseless(folder_of(path) + file.stem + file.extension)});
        if (found == headers_.end()) continue;
        std::vector<const Item*> exact = found->second;
        std::erase_if(exact, [&](const Item* item) { return item->place.path != path; });
        return exact.empty() ? found->second : exact;
    }
    return {};
}

// Empty if nothing suggests that the student has this header. Then it is the system's, or the compiler will miss it.
std::string AnswerGatherer::why_not_found(const fs::path& header) const {
    const std::string name = readable_name(header.string());
    if (is_unread_path(path_parts(name))) return name + ", in a folder that is not read";
    const auto elsewhere = by_file_name_.find(caseless(readable_name(header.filename().string())));
    if (elsewhere == by_file_name_.end()) return "";
    return fmt::format("{}, which is not beside it but could be {}", name, elsewhere->second->place.origin);
}

ChosenFile AnswerGatherer::gather(const Item& source, const Exercise& exercise) const {
    // Well beyond what the compiler accepts, so that it is the compiler that tells the student.
    constexpr size_t kMostNames = 2000;
    constexpr uint64_t kMostBytes = 4 * kMaxSourceBytes;

    ChosenFile answer{source.place.origin, source.bytes};
    const auto doubt = [&](const std::string& what, HoldsOn holds_on) {
        if (what.empty() || (!answer.doubt.empty() && answer.doubt_holds_on <= holds_on)) return;
        answer.doubt = fmt::format("{} includes {}.", source.place.origin, what);
        answer.doubt_holds_on = holds_on;
    };
    std::set<std::string> seen;
    uint64_t bytes = 0;
    for (std::vector<std::pair<fs::path, const std::string*>> unread = {{"", &source.bytes}}; !unread.empty();) {
        const auto [folder, text] = unread.back();
        unread.pop_back();
        for (const fs::path& name : headers_named_in(decode_source(*text).value_or(""))) {
            const std::string header = (folder / name).lexically_normal();
            if (!seen.insert(header).second) continue;
            if (seen.size() > kMostNames || bytes > kMostBytes) {
                doubt("far more headers than cugrade compiles", HoldsOn::AnyChange);
                return answer;
            }
            const bool has_place = can_be_staged(header) && !clashes(header, answer.headers);
            const std::vector<const Item*> meant =
                has_place ? headers_meant(header, source.place) : std::vector<const Item*>();
            const bool is_shipped = has_place && fs::is_regular_file(exercise.folder / header);
            if (!is_shipped && meant.empty()) {
                // `check` does not look outside the file's folder either.
                if (!header.starts_with("../") && !header.starts_with('/')) doubt(why_not_found(header), HoldsOn::Zero);
                continue;
            }
            const std::string& content = answer.headers[header] =
                is_shipped ? read_file(exercise.folder / header) : meant[0]->bytes;
            unread.emplace_back(fs::path(header).parent_path(), &content);
            for (const Item* item : meant) {
                bytes += item->bytes.size();
                if (item->refusal.empty() && is_same_text(item->bytes, content)) continue;
                if (is_shipped) {
                    doubt(item->place.origin +
                              ", which differs from the exercise's own header. That is used in its place",
                          HoldsOn::Zero);
                } else if (!item->refusal.empty()) {
                    doubt(item->place.origin + ", which was refused", HoldsOn::AnyChange);
                } else {
                    doubt(fmt::format("{}, and {} and {} differ", readable_name(header), meant[0]->place.origin,
                                      item->place.origin),
                          HoldsOn::AnyChange);
                }
            }
        }
    }
    return answer;
}

}  // namespace cugrade
