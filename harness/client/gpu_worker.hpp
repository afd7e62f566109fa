// The worker that has the GPU open. Opening and closing it takes longer than timing a submission, so it is opened ahead
// of need, and for a class it is kept from one submission to the next.
#pragma once

#include <functional>

#include "harness/client/worker_client.hpp"

namespace cugrade {

class GpuWorker {
public:
    enum class Life : uint8_t {
        OnePlan,
        UntilAFailure,  // Code that has gone wrong may have damaged the context.
    };

    explicit GpuWorker(Life life = Life::OnePlan) : life_(life) {}
    GpuWorker(const GpuWorker&) = delete;
    GpuWorker& operator=(const GpuWorker&) = delete;
    ~GpuWorker() { close(); }

    bool serves_many() const { return life_ == Life::UntilAFailure; }
    // Returns at once. Does nothing if it is open.
    void open(const std::string& harness_kernels);
    // As run_cases. What goes wrong or is too slow in a context that other code has used runs again in a new one, so
    // that no submission can cost another a point.
    std::vector<Record> run(const Plan& plan, const Compiler& compiler,
                            const std::function<bool(const Record&)>& is_too_slow);

private:
    std::vector<Record> run_once(const Plan& plan);
    void close();

    Life life_;
    std::unique_ptr<Worker> worker_;
    bool is_used_ = false;
};

}  // namespace cugrade
