// Threads that wait for work, for jobs so short that to start threads for each would cost too much.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace cugrade {

class ThreadTeam {
public:
    // The caller's thread is one of them. The team is no larger than the machine.
    explicit ThreadTeam(size_t threads);
    ThreadTeam(const ThreadTeam&) = delete;
    ThreadTeam& operator=(const ThreadTeam&) = delete;
    ~ThreadTeam();

    // Calls `act` for each index. An index always gets the same thread, whose cache may still hold its data. What `act`
    // throws is thrown here, once all threads are done.
    void run(size_t count, const std::function<void(size_t)>& act);

private:
    void serve(size_t member);
    void do_share(size_t member);

    std::mutex mutex_;
    std::condition_variable started_;
    std::condition_variable finished_;
    const std::function<void(size_t)>* act_ = nullptr;  // Null tells the threads to end.
    size_t count_ = 0;
    uint64_t jobs_ = 0;
    size_t busy_ = 0;
    std::exception_ptr failure_;
    std::vector<std::thread> helpers_;
};

}  // namespace cugrade
