#include "harness/runtime/calls/short_copies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr const char* kShortCopyTitle = "a size in elements, not in bytes";
constexpr const char* kShortCopyHint = "cudaMemcpy and cudaMemset count bytes, not elements. Is a sizeof missing?";
constexpr const char* kPointerSizeTitle = "the size of a pointer, not of its array";
constexpr const char* kPointerSizeHint = "sizeof of a pointer is always 8. How many bytes does the array have?";
constexpr uint64_t kFewestArrayBytes = 128;

bool looks_like_a_count(const Allocation& buffer, uint64_t bytes) {
    if (buffer.bytes % bytes != 0) return false;
    const uint64_t element_bytes = buffer.bytes / bytes;
    // Programs often take just the first value of a few.
    const bool may_be_one_value = bytes == sizeof(float) || bytes == sizeof(double);
    if (buffer.element_bytes != 0) return element_bytes == buffer.element_bytes && element_bytes > 1;
    return !may_be_one_value && (element_bytes == sizeof(float) || element_bytes == sizeof(double));
}

}  // namespace

void ShortCopies::note(Suspects& suspects, const Allocation& buffer, uint64_t address, uint64_t bytes,
                       std::vector<uint64_t> host_frames) {
    // To fetch just the first value of an array is common. To send just that is not.
    const bool is_count = looks_like_a_count(buffer, bytes);
    const bool is_pointer_size = &suspects == &uploads_ && bytes == sizeof(void*) && buffer.bytes >= kFewestArrayBytes;
    if (address != buffer.address || !(is_count || is_pointer_size)) {
        suspects[buffer.serial].reset();
        return;
    }
    suspects.try_emplace(buffer.serial,
                         Suspect{fmt::format("covers only the first {} of {}, which has {}.", count_of(bytes, "byte"),
                                             buffer.description(), with_commas(static_cast<int64_t>(buffer.bytes))),
                                 std::move(host_frames), is_count ? kShortCopyTitle : kPointerSizeTitle,
                                 is_count ? kShortCopyHint : kPointerSizeHint});
}

void ShortCopies::note_upload(const Allocation& to, uint64_t address, uint64_t bytes,
                              std::vector<uint64_t> host_frames) {
    note(uploads_, to, address, bytes, std::move(host_frames));
}

void ShortCopies::note_download(const Allocation& from, uint64_t address, uint64_t bytes,
                                std::vector<uint64_t> host_frames) {
    note(downloads_, from, address, bytes, std::move(host_frames));
}

const ShortCopies::Suspect* ShortCopies::first_of(const Suspects& suspects) {
    for (const auto& [serial, suspect] : suspects) {
        if (suspect) return &*suspect;
    }
    return nullptr;
}

void ShortCopies::explain(Record& record, bool is_whole_program) const {
    const Suspect* upload = first_of(uploads_);
    const auto unset = std::ranges::find(record.findings, Kind::UninitializedRead, &Finding::kind);
    if (upload != nullptr && unset != record.findings.end()) {
        unset->message += "\nThe copy or cudaMemset before it " + upload->fact;
        unset->title = upload->title;
        unset->hint = upload->hint;
        unset->related_frames = upload->host_frames;
        return;
    }
    const bool is_wrong = !record.mismatches.empty();
    const Suspect* suspect = is_wrong && upload != nullptr ? upload : first_of(downloads_);
    if (suspect == nullptr || !(is_wrong || is_whole_program)) return;
    record.findings.push_back({.kind = Kind::InvalidApiCall,
                               .severity = Severity::Warning,
                               .message = "This call " + suspect->fact,
                               .title = suspect->title,
                               .hint = suspect->hint,
                               .host_frames = suspect->host_frames});
}

}  // namespace cugrade
