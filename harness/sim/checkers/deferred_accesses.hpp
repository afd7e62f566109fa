// The plain accesses to one region that need no place in its race shadow yet.
//
// Between two barriers, or in one launch, most regions are only read, or each element belongs to one thread. Such
// accesses cannot race, so they only go into a short log. When one comes that might race, the log is replayed into the
// shadow, which then knows all that it would have known.
#pragma once

#include "harness/sim/checkers/happens_before.hpp"
#include "harness/sim/memory/bit_array.hpp"

namespace cugrade::sim {

class DeferredAccesses {
public:
    // `count` accesses that differ only in their start and their warp, by the same steps.
    struct Series {
        const AccessPattern* pattern;
        uint64_t start;
        uint32_t first_thread;
        Time time;
        Time barrier;
        Site site;
        uint32_t used_bytes;
        uint32_t writes;
        uint32_t count = 1;
        int32_t start_step = 0;
        int32_t thread_step = 0;

        uint64_t start_of(uint32_t index) const { return start + static_cast<uint64_t>(int64_t{start_step} * index); }
        uint32_t thread_of(uint32_t index) const { return first_thread + static_cast<uint32_t>(thread_step) * index; }
        // Gives the first word and the end of each run of words that it touches.
        template <class Action>
        void for_each_run(Action action) const;
    };

    explicit DeferredAccesses(uint64_t region_bytes) : region_bytes_(region_bytes) {}

    // Whether accesses can be deferred. All before `floor` are ordered before every later one, and are forgotten.
    bool is_open(Time floor) {
        if (floor != floor_) restart(floor);
        return is_open_;
    }

    // False if the access might race.
    [[gnu::always_inline]] bool try_add(const Series& access) {
        const uint64_t end = access.start + access.pattern->extent;
        const bool is_apart = !written_.meets(access.start, end) && (!access.writes || !read_.meets(access.start, end));
        if ((!is_apart || marks_) && !mark_if_safe(access)) return false;
        (access.writes ? written_ : read_).include(access.start, end);
        return extend_last(access) || append(access);
    }

    // Until the floor moves, every access then goes to the shadow.
    std::vector<Series> close();

    Time floor() const { return floor_; }
    bool has_read_written() const { return has_read_written_; }  // A thread has read what it wrote.
    // For the log of later blocks, whose clock was `delay` behind. False if they share a word that one of them writes.
    bool can_take(const DeferredAccesses& later);
    void take(DeferredAccesses& later, Time delay);

private:
    struct Span {
        bool meets(uint64_t other_start, uint64_t other_end) const { return other_start < end && start < other_end; }
        bool meets(const Span& other) const { return meets(other.start, other.end); }
        // Whole words, since a cell of the shadow may be a word.
        void include(uint64_t other_start, uint64_t other_end) {
            start = std::min(start, other_start / kWordBytes * kWordBytes);
            end = std::max(end, round_up(other_end, kWordBytes));
        }

        uint64_t start = UINT64_MAX;
        uint64_t end = 0;
    };

    // A bit for each word. They are made only when the two spans cannot tell.
    struct Marks {
        BitArray read;
        BitArray read_again;
        BitArray written;
    };

    // A part of the log that is complete. To copy it would keep all other cores waiting.
    struct OlderLog {
        std::vector<Series> series;
        Time delay;
    };

    static constexpr uint64_t kWordBytes = 4;

    [[gnu::always_inline]] bool extend_last(const Series& access) {
        if (log_.empty()) return false;
        Series& last = log_.back();
        const uint32_t differences = (last.time ^ access.time) | (last.barrier ^ access.barrier) |
                                     (last.site ^ access.site) | (last.used_bytes ^ access.used_bytes) |
                                     (last.writes ^ access.writes);
        if (last.pattern != access.pattern || differences != 0) return false;
        if (last.count == 1) {
            last.start_step = static_cast<int32_t>(access.start - last.start);
            last.thread_step = static_cast<int32_t>(access.first_thread - last.first_thread);
        }
        if (last.start_of(last.count) != access.start || last.thread_of(last.count) != access.first_thread ||
            last.count == UINT32_MAX)
            return false;
        ++last.count;
        return true;
    }

    void restart(Time floor);
    bool has_room(size_t count) const;
    bool append(Series access);
    void make_marks();
    bool mark_if_safe(Series access);
    void mark(const Series& series);
    const Series* recent_twin(const Series& access) const;

    uint64_t region_bytes_;
    Time floor_ = 0;
    bool is_open_ = true;
    bool has_read_written_ = false;
    Span read_;
    Span written_;
    std::unique_ptr<Marks> marks_;
    std::vector<OlderLog> older_logs_;
    size_t older_count_ = 0;  // Of their series.
    std::vector<Series> log_;
};

}  // namespace cugrade::sim
