#include "harness/sim/checkers/deferred_accesses.hpp"

namespace cugrade::sim {

void DeferredAccesses::restart(Time floor) {
    floor_ = floor;
    is_open_ = true;
    read_ = written_ = {};
    marks_.reset();
    log_.clear();
}

std::vector<DeferredAccesses::Series> DeferredAccesses::close() {
    is_open_ = false;
    marks_.reset();
    return std::exchange(log_, {});
}

// The log may grow to about the size of the shadow that it stands for.
bool DeferredAccesses::append(Series access) {
    constexpr uint64_t kShortLog = 1 << 18;
    if (log_.size() >= std::max(kShortLog, region_bytes_ / 8)) return false;
    log_.push_back(access);
    return true;
}

void DeferredAccesses::mark(const AccessPattern& pattern, uint64_t start, bool writes) {
    for (const AccessPattern::Run& run : pattern.runs) {
        const uint64_t first = (start + run.start) / kWordBytes;
        const uint64_t end = (start + run.end + kWordBytes - 1) / kWordBytes;
        if ((writes ? marks_->written : marks_->read).assign(true, first, end) != end - first && !writes)
            marks_->read_again.assign(true, first, end);
    }
}

// An access of the last few in which the same threads used the same elements, as in `y[i] += x[i]`. A write is
// preferred.
const DeferredAccesses::Series* DeferredAccesses::recent_twin(const Series& access) const {
    constexpr uint32_t kLookBack = 4;
    const Series* twin = nullptr;
    for (size_t back = 1; back <= std::min<size_t>(kLookBack, log_.size()); ++back) {
        const Series& other = log_[log_.size() - back];
        if (other.pattern != access.pattern || (twin != nullptr && !other.writes)) continue;
        for (uint32_t index = other.count - std::min(other.count, kLookBack); index < other.count; ++index) {
            if (other.start_of(index) == access.start && other.thread_of(index) == access.first_thread) twin = &other;
        }
    }
    return twin;
}

bool DeferredAccesses::mark_if_safe(Series access) {
    if (!marks_) {
        const uint64_t words = region_bytes_ / kWordBytes + 1;
        marks_ = std::make_unique<Marks>(Marks{BitArray(words), BitArray(words), BitArray(words)});
        for (const Series& earlier : log_) {
            for (uint32_t index = 0; index < earlier.count; ++index)
                mark(*earlier.pattern, earlier.start_of(index), earlier.writes);
        }
    }
    const auto meets = [&](const BitArray& bits) {
        for (const AccessPattern::Run& run : access.pattern->runs) {
            if (bits.any((access.start + run.start) / kWordBytes,
                         (access.start + run.end + kWordBytes - 1) / kWordBytes))
                return true;
        }
        return false;
    };
    const bool was_written = meets(marks_->written);
    if (was_written || (access.writes && meets(marks_->read))) {
        const Series* twin = recent_twin(access);
        if (twin == nullptr || (!twin->writes && (was_written || meets(marks_->read_again)))) return false;
    }
    mark(*access.pattern, access.start, access.writes);
    return true;
}

}  // namespace cugrade::sim
