#include "harness/sim/checkers/unwritten_downloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/base/text.hpp"

namespace cugrade::sim {
namespace {

constexpr uint64_t kMostPaddingBytes = 15;
constexpr uint64_t kMostStructBytes = 64;

// The first run of unwritten bytes that is not likely to be padding. Padding is short, and comes in every struct.
std::optional<std::pair<uint64_t, uint64_t>> first_gap(const Region& region, uint64_t offset, uint64_t bytes) {
    const std::byte* const bits = region.defined_bits();
    const std::byte* const end = bits + offset + bytes;
    std::optional<std::pair<uint64_t, uint64_t>> latest;
    int short_runs = 0;
    for (const std::byte* next = bits + offset; next < end;) {
        const auto* const start = static_cast<const std::byte*>(std::memchr(next, 0, end - next));
        if (start == nullptr) break;
        next = std::find_if(start, end, [](std::byte defined) { return defined != std::byte{0}; });
        // A kernel stored an unset value there, which is another finding.
        if (region.first_origin(start - bits, next - start) != 0) continue;
        latest = {start - bits, next - bits};
        const auto length = static_cast<uint64_t>(next - start);
        if (length > kMostPaddingBytes || length == bytes) return latest;
        ++short_runs;
    }
    return short_runs == 1 && bytes > kMostStructBytes ? latest : std::nullopt;
}

}  // namespace

void UnwrittenDownloads::note(const Region& from, uint64_t offset, uint64_t bytes,
                              const std::vector<uint64_t>& host_frames) {
    if (from.defined_bits() == nullptr) return;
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
