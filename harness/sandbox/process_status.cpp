#include "harness/sandbox/process_status.hpp"

#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr uint64_t kMemorySlackBytes = uint64_t{64} << 20;  // For the stack and page tables of an honest guest.

std::string read_unless_gone(const fs::path& file) {
    try {
        return read_file(file);
    } catch (const Error&) {
        return "";
    }
}

// Pinned and managed memory, which has a limit of its own. A line of `maps` starts like "1000-3000 rw-s".
uint64_t shared_bytes(const fs::path& folder) {
    uint64_t bytes = 0;
    for (const std::string& line : split(read_unless_gone(folder / "maps"), '\n')) {
        if (!after(line, " ").starts_with("rw-s")) continue;
        bytes += std::stoull(std::string(after(line, "-")), nullptr, 16) - std::stoull(line, nullptr, 16);
    }
    return bytes;
}

}  // namespace

ProcessStatus::ProcessStatus(const fs::path& folder) : text_(read_unless_gone(folder / "status")) {}

bool ProcessStatus::has(const std::string& key) const { return contains(text_, '\n' + key + ':'); }

uint64_t ProcessStatus::number(const std::string& key) const {
    return std::strtoull(std::string(after(text_, '\n' + key + ':')).c_str(), nullptr, 10);
}

std::vector<pid_t> all_processes() {
    std::vector<pid_t> ids;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
        if (const int id = leading_number(entry.path().filename().native()); id > 0) ids.push_back(id);
    }
    return ids;
}

fs::path proc_folder(pid_t process) { return "/proc/" + std::to_string(process); }

Exceeded check_usage(pid_t process, uint64_t memory_bytes) {
    std::error_code gone;
    // Any live thread tells of the whole process, but the first may have left.
    for (fs::directory_iterator thread(proc_folder(process) / "task", gone), end; !gone && thread != end;
         thread.increment(gone)) {
        const ProcessStatus status(thread->path());
        if (status.number("Threads") > kMaxGuestThreads) return Exceeded::Threads;
        // gVisor gives only the total, shared memory included.
        const bool has_parts = status.has("RssAnon");
        const uint64_t used_bytes =
            (status.number(has_parts ? "RssAnon" : "VmRSS") + status.number("VmSwap") + status.number("VmPTE")) << 10;
        if (used_bytes == 0) continue;
        const uint64_t allowed_bytes = memory_bytes + kMemorySlackBytes;
        if (memory_bytes == 0 || used_bytes <= allowed_bytes) break;
        if (has_parts || used_bytes > allowed_bytes + shared_bytes(thread->path())) return Exceeded::Memory;
        break;
    }
    return Exceeded::Nothing;
}

}  // namespace cugrade
