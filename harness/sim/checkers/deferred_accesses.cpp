#include "harness/sim/checkers/deferred_accesses.hpp"

namespace cugrade::sim {

template <class Action>
void DeferredAccesses::Series::for_each_run(Action action) const {
    const auto of_bytes = [&](uint64_t first, uint64_t end) {
        action(first / kWordBytes, (end + kWordBytes - 1) / kWordBytes);
    };
    // Only whole words, or one access could hide that it shares a word with the next.
    if (pattern->runs.size() == 1 && int64_t{start_step} == pattern->extent &&
        (start | pattern->extent) % kWordBytes == 0)
        return of_bytes(start, start_of(count));
    for (uint32_t index = 0; index < count; ++index) {
        for (const AccessPattern::Run& run : pattern->runs)
            of_bytes(start_of(index) + run.start, start_of(index) + run.end);
    }
}

void DeferredAccesses::restart(Time floor) {
    floor_ = floor;
    is_open_ = true;
    has_read_written_ = false;
    read_ = written_ = {};
    marks_.reset();
    older_logs_.clear();
    older_count_ = 0;
    log_.clear();
}

std::vector<DeferredAccesses::Series> DeferredAccesses::close() {
    is_open_ = false;
    marks_.reset();
    std::vector<Series> all = std::exchange(log_, {});
    all.insert(all.begin(), std::exchange(older_count_, 0), {});
    auto next = all.begin();
    for (const OlderLog& older : std::exchange(older_logs_, {})) {
        for (Series series : older.series) {
            series.time += older.delay;
            series.barrier += older.delay;
            *next++ = series;
        }
    }
    return all;
}

// The log may grow to about the size of the shadow that it stands for.
bool DeferredAccesses::has_room(size_t count) const {
    constexpr uint64_t kShortLog = 1 << 18;
    return older_count_ + log_.size() + count <= std::max(kShortLog, region_bytes_ / 8);
}

bool DeferredAccesses::append(Series access) {
    if (!has_room(1)) return false;
    log_.push_back(access);
    return true;
}

void DeferredAccesses::make_marks() {
    if (marks_) return;
    const uint64_t words = region_bytes_ / kWordBytes + 1;
    marks_ = std::make_unique<Marks>(Marks{BitArray(words), BitArray(words), BitArray(words)});
    for (const OlderLog& older : older_logs_) {
        for (const Series& earlier : older.series) mark(earlier);
    }
    for (const Series& earlier : log_) mark(earlier);
}

void DeferredAccesses::mark(const Series& series) {
    series.for_each_run([&](uint64_t first, uint64_t end) {
        if ((series.writes ? marks_->written : marks_->read).assign(true, first, end) != end - first && !series.writes)
            marks_->read_again.assign(true, first, end);
    });
}

bool DeferredAccesses::can_take(const DeferredAccesses& later) {
    if (!has_room(later.log_.size())) return false;
    if (!written_.meets(later.read_) && !written_.meets(later.written_) && !read_.meets(later.written_)) return true;
    make_marks();
    bool is_apart = true;
    for (const Series& series : later.log_) {
        series.for_each_run([&](uint64_t first, uint64_t end) {
            is_apart = is_apart && !marks_->written.any(first, end) && !(series.writes && marks_->read.any(first, end));
        });
    }
    return is_apart;
}

void DeferredAccesses::take(DeferredAccesses& later, Time delay) {
    read_.include(later.read_.start, later.read_.end);
    written_.include(later.written_.start, later.written_.end);
    if (marks_) {
        for (const Series& series : later.log_) mark(series);
    }
    older_count_ += log_.size() + later.log_.size();
    if (!log_.empty()) older_logs_.push_back({std::exchange(log_, {}), 0});
    older_logs_.push_back({std::exchange(later.log_, {}), delay});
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
    make_marks();
    const auto meets = [&](const BitArray& bits) {
        bool found = false;
        access.for_each_run([&](uint64_t first, uint64_t end) { found = found || bits.any(first, end); });
        return found;
    };
    const bool was_written = meets(marks_->written);
    if (was_written || (access.writes && meets(marks_->read))) {
        const Series* twin = recent_twin(access);
        if (twin == nullptr || (!twin->writes && (was_written || meets(marks_->read_again)))) return false;
    }
    has_read_written_ = has_read_written_ || (was_written && !access.writes);
    mark(access);
    return true;
}

}  // namespace cugrade::sim
