// The race checker beside a model that forgets nothing: many threads use one word, most of them are then ordered before
// a last one by some mixture of means, and that one writes. Set CUGRADE_SEEDS for a longer search.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tests/sim/ptx_runner.hpp"
#include "tests/sim/random_choices.hpp"

namespace cugrade::sim::test {
namespace {

// A kernel in which each step is taken by chosen threads, and its model: which accesses each thread knows to be over.
class ModelledKernel {
public:
    explicit ModelledKernel(Shape shape) : shape_(shape), known_(size_t{shape.blocks} * shape.threads) {}

    void access(const Words& threads, const std::string& code) {
        step(threads, code);
        for (const uint32_t thread : threads) known_[thread].insert(accesses_++);
    }

    void sync_lanes(const Words& threads) {
        uint32_t mask = 0;
        for (const uint32_t thread : threads) mask |= 1U << thread % 32;
        step(threads, fmt::format("bar.warp.sync {};", mask));
        meet(threads);
    }

    // Both are of one block.
    void sync_warps(uint32_t one, uint32_t other) {
        const Words threads =
            threads_where([&](uint32_t each) { return each / 32 == one / 32 || each / 32 == other / 32; });
        step(threads, fmt::format("bar.sync {}, {};", ++barriers_, threads.size()));
        meet(threads);
    }

    void sync_block(uint32_t member) {
        const Words threads = threads_where([&](uint32_t each) { return is_one_block(each, member); });
        step(threads, "bar.sync 0;");
        meet(threads);
    }

    void signal(uint32_t from, uint32_t to, bool block_scope) {
        const uint32_t flag = 4 * ++flags_;
        step({from}, fmt::format("membar.{}; st.volatile.global.u32 [%b+{}], 1;", block_scope ? "cta" : "gl", flag));
        step({to},
             fmt::format("W{0}: ld.volatile.global.u32 %r1, [%b+{0}]; setp.eq.u32 %p1, %r1, 0; @%p1 bra W{0};", flag));
        if (!block_scope || is_one_block(from, to)) known_[to].insert(known_[from].begin(), known_[from].end());
    }

    bool is_one_block(uint32_t one, uint32_t other) const { return one / shape_.threads == other / shape_.threads; }
    bool knows_all(uint32_t thread) const { return known_[thread].size() == accesses_; }

    KernelResult run(Simulation simulation) const {
        PtxRunner runner("KERNEL kernel {\nmad.wide.u32 %rd0, %i, 4, %a;\n" + text_ + "ret;\n}\n", simulation);
        const Allocation& table = runner.upload("table", table_);
        const Allocation& words = runner.upload("words", Words(flags_ + 1));
        return runner.result_of(runner.launch("kernel", shape_, {table.address, words.address, 0}), words);
    }

private:
    template <class Test>
    Words threads_where(Test test) const {
        Words threads;
        for (uint32_t thread = 0; thread < known_.size(); ++thread) {
            if (test(thread)) threads.push_back(thread);
        }
        return threads;
    }

    void step(const Words& threads, const std::string& code) {
        const size_t row = table_.size();
        table_.resize(row + known_.size());
        for (const uint32_t thread : threads) table_[row + thread] = 1;
        text_ += fmt::format("ld.global.u32 %r0, [%rd0+{0}]; setp.eq.u32 %p0, %r0, 0; @%p0 bra L{0};\n{1}\nL{0}:\n",
                             4 * row, code);
    }

    void meet(const Words& threads) {
        std::set<size_t> joined;
        for (const uint32_t thread : threads) joined.insert(known_[thread].begin(), known_[thread].end());
        for (const uint32_t thread : threads) known_[thread] = joined;
    }

    Shape shape_;
    std::vector<std::set<size_t>> known_;  // By thread.
    size_t accesses_ = 0;
    uint32_t barriers_ = 0;
    uint32_t flags_ = 0;
    std::string text_;
    Words table_;
};

void order_before(RandomChoices& random, ModelledKernel& kernel, uint32_t from, uint32_t to) {
    if (from == to) return;
    if (!kernel.is_one_block(from, to)) return kernel.signal(from, to, random.one_in(10));
    if (from / 32 == to / 32) return kernel.sync_lanes({from, to});
    random.one_in(6) ? kernel.signal(from, to, random.one_in(2)) : kernel.sync_warps(from, to);
}

}  // namespace

TEST_CASE("a write races exactly when one of many earlier reads or atomics is not ordered before it") {
    constexpr Shape kShape{3, 128};
    std::array<uint64_t, 2> verdicts{};
    for (uint64_t seed = 0; seed < 3 * seed_count(); ++seed) {
        CAPTURE(seed);
        RandomChoices random(seed);
        const uint32_t spread = random.pick({32U, 128U, 384U});
        const char* const use = random.pick({"ld.global.u32 %r2, [%b];", "red.global.add.u32 [%b], 1;"});
        const uint32_t writer = random.below(spread);
        ModelledKernel kernel(kShape);
        Words users;
        for (uint32_t steps = 1 + random.below(3); steps > 0; --steps) {
            const uint32_t first = random.below(spread - 4);
            Words threads = {first};
            for (uint32_t more = random.below(4); more > 0; --more) threads.push_back(threads.back() + 1);
            kernel.access(threads, use);
            users.insert(users.end(), threads.begin(), threads.end());
            if (random.one_in(8)) kernel.sync_block(first);
        }
        random.shuffle(users);
        const size_t left_out = random.below(2 * users.size());
        for (size_t turn = 0; turn < users.size(); ++turn) {
            // Some reach the writer only by way of a later user.
            const bool is_relayed = turn + 1 < users.size() && random.one_in(3);
            if (turn != left_out) order_before(random, kernel, users[turn], is_relayed ? users[turn + 1] : writer);
        }
        const bool races = !kernel.knows_all(writer);
        kernel.access({writer}, "st.global.u32 [%b], 99;");
        const KernelResult result =
            kernel.run(random.pick({Simulation::Whole, Simulation::Backwards, Simulation::Interleaved}));
        INFO(result.messages);
        CHECK(result.outcome.status == Status::Success);
        CHECK(result.found.starts_with("data-race") == races);
        ++verdicts.at(races ? 1 : 0);
    }
    CHECK(std::min(verdicts[0], verdicts[1]) > seed_count() / 2);
}

}  // namespace cugrade::sim::test
