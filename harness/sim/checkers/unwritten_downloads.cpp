#include "harness/sim/checkers/unwritten_downloads.hpp"

#include <fmt/core.h>

#include "harness/base/text.hpp"

namespace cugrade::sim {
namespace {

constexpr uint64_t kMostPaddingBytes = 15;
constexpr uint64_t kMostStructBytes = 64;

// The first run of unwritten bytes that is not likely to be padding. Padding is short, and comes in every struct.
std::optional<std::pair<uint64_t, uint64_t>> first_gap(const Region& region, uint64_t offset, uint64_t bytes) {
    const uint64_t end = offset + bytes;
    std::optional<std::pair<uint64_t, uint64_t>> latest;
    int short_runs = 0;
    for (uint64_t next = offset; next < end;) {
        const uint64_t start = region.find_byte(false, next, end);
        if (start == end) break;
        next = region.find_byte(true, start, end);
        const uint64_t length = next - start;
        // A kernel stored an unset value there, which is another finding.
        if (region.first_origin(start, length) != 0) continue;
        latest = {start, next};
        if (length > kMostPaddingBytes || length == bytes) return latest;
        ++short_runs;
    }
    return short_runs == 1 && bytes > kMostStructBytes ? latest : std::nullopt;
}

}  // namespace

void UnwrittenDownloads::note(const Region& from, uint64_t offset, uint64_t bytes,
                              const std::vector<uint64_t>& host_frames) {
    if (from.is_shared_with_host()) return;
    const auto known = gaps_.find(host_frames);
    if (known != gaps_.end() && (known->second.serial != from.allocation->serial || known->second.end != offset))
        return;
    const auto gap = first_gap(from, offset, bytes);
    if (!gap) return;
    if (known == gaps_.end()) {
        gaps_[host_frames] = {from.allocation->description(), from.allocation->serial, from.bytes, gap->first,
                              gap->second};
    } else if (gap->first == offset) {
        known->second.end = gap->second;
    }
}

void UnwrittenDownloads::report(std::vector<Finding>& findings) {
    const auto number = [](uint64_t value) { return with_commas(static_cast<int64_t>(value)); };
    for (const auto& [host_frames, gap] : std::exchange(gaps_, {})) {
        const bool is_whole = gap.end - gap.first == gap.buffer_bytes;
        findings.push_back(
            {.kind = Kind::UnwrittenOutput,
             .severity = Severity::Warning,
             .message = is_whole
                            ? fmt::format("This copy reads {}, but nothing has written any of it.", gap.buffer)
                            : fmt::format("This copy reads {} that has {}. Nothing has written its bytes {} to {}.",
                                          gap.buffer, count_of(gap.buffer_bytes, "byte"), number(gap.first),
                                          number(gap.end - 1)),
             .title = "unwritten memory is copied to the host",
             .hint = is_whole ? "did the kernel run, and was it given this buffer?"
                              : "which thread should write the first of those bytes, and is it launched?",
             .host_frames = host_frames});
    }
}

}  // namespace cugrade::sim
