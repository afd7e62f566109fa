#include "harness/base/thread_team.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace cugrade {

ThreadTeam::ThreadTeam(size_t threads) {
    threads = std::min<size_t>(threads, std::thread::hardware_concurrency());
    try {
        while (helpers_.size() + 1 < threads) helpers_.emplace_back(&ThreadTeam::serve, this, helpers_.size() + 1);
    } catch (const std::system_error&) {
        return;  // A limit on threads only makes the team smaller.
    }
}

ThreadTeam::~ThreadTeam() {
    {
        const std::lock_guard lock(mutex_);
        act_ = nullptr;
        ++jobs_;
    }
    started_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
}

void ThreadTeam::run(size_t count, const std::function<void(size_t)>& act) {
    std::unique_lock lock(mutex_);
    act_ = &act;
    count_ = count;
    busy_ = helpers_.size();
    ++jobs_;
    lock.unlock();
    started_.notify_all();
    do_share(0);
    lock.lock();
    finished_.wait(lock, [&] { return busy_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadTeam::serve(size_t member) {
    std::unique_lock lock(mutex_);
    for (uint64_t done = 0;; ++done) {
        started_.wait(lock, [&] { return jobs_ != done; });
        if (act_ == nullptr) return;
        lock.unlock();
        do_share(member);
        lock.lock();
        if (--busy_ == 0) finished_.notify_one();
    }
}

void ThreadTeam::do_share(size_t member) {
    try {
        for (size_t index = member; index < count_; index += helpers_.size() + 1) (*act_)(index);
    } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
    }
}

}  // namespace cugrade
