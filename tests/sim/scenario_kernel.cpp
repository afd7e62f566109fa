// Writes a scenario as PTX, and runs it. `a` is the table, `b` the global arrays and the flags, and %r9 a thread's sum.
#include <fmt/core.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "tests/sim/scenario.hpp"

namespace cugrade::sim::test {
namespace {

constexpr uint32_t kNoAccess = ~0U;

class KernelWriter {
public:
    KernelWriter(const Scenario& scenario, std::optional<SyncPoint> left_out) : scenario_(scenario) {
        const uint32_t array_bytes = scenario.shape.threads * kSliceBytesPerThread;
        for (size_t stage = 0; stage < scenario.stages.size(); ++stage)
            line(fmt::format(".shared .align 16 .b8 array{}[{}];", stage, array_bytes));
        open_kernel();
        for (size_t index = 0; index < scenario.stages.size(); ++index) {
            const Stage& stage = scenario.stages[index];
            const uint32_t array = reserve(scenario.thread_count() * kSliceBytesPerThread);
            if (stage.in_shared) clear_shared(index);
            for (size_t phase = 0; phase < stage.phases.size(); ++phase) {
                access(index, phase, array);
                if (const auto sync = stage.phases[phase].then) meet(stage, *sync, left_out != SyncPoint{index, phase});
            }
        }
        close_kernel();
    }

    std::string text;
    Words table;
    uint32_t global_bytes = 0;
    int kernel_count = 0;

private:
    void line(const std::string& code) { text += code + "\n"; }
    std::string new_label() { return fmt::format("L{}", labels_++); }
    uint32_t reserve(uint32_t bytes) { return std::exchange(global_bytes, global_bytes + bytes); }

    void open_kernel() {
        line(fmt::format("KERNEL part{} {{", kernel_count++));
        line("ld.global.u32 %r9, [%mine]; mad.wide.u32 %rd9, %i, 4, %a;");
    }
    void close_kernel() { line("st.global.u32 [%mine], %r9; ret;\n}"); }

    void clear_shared(size_t stage) {
        line(fmt::format("mov.u32 %r0, array{}; mad.lo.u32 %r0, %t, {}, %r0;", stage, kSliceBytesPerThread));
        line("st.shared.v4.u32 [%r0], {0, 0, 0, 0};");
        line("bar.sync 0;");
    }

    // Adds a row with a word for each thread, and returns where it starts.
    template <class Value>
    size_t add_row(Value value_for) {
        const size_t start = table.size() * 4;
        for (uint32_t thread = 0; thread < scenario_.thread_count(); ++thread) table.push_back(value_for(thread));
        return start;
    }

    template <class Value>
    void load_for_team(const char* target, const Stage& stage, Value value_for) {
        Words values(scenario_.thread_count());
        for (const Words& team : stage.teams) {
            const uint32_t value = value_for(team);
            for (const uint32_t thread : team) values[thread] = value;
        }
        const size_t row = add_row([&](uint32_t thread) { return values[thread]; });
        line(fmt::format("ld.global.u32 {}, [%rd9+{}];", target, row));
    }

    static std::string instruction(const Phase& phase, bool in_shared) {
        const char* space = in_shared ? "shared" : "global";
        const char* place = in_shared ? "[%r0]" : "[%rd0]";
        const std::string type =
            phase.bytes <= 4 ? fmt::format("u{}", phase.bytes * 8) : fmt::format("v{}.u32", phase.bytes / 4);
        const char* values = phase.bytes <= 4 ? "%r1" : phase.bytes == 8 ? "{%r1, %r2}" : "{%r1, %r2, %r3, %r4}";
        if (phase.access == AccessType::Read) return fmt::format("ld.{}.{} {}, {};", space, type, values, place);
        return fmt::format("{}.{}.{} {}, {};", phase.access == AccessType::Add ? "red.add" : "st", space, type, place,
                           values);
    }

    void access(size_t stage, size_t number, uint32_t array) {
        const bool in_shared = scenario_.stages[stage].in_shared;
        const Phase& phase = scenario_.stages[stage].phases[number];
        const bool loops = phase.control == Control::Loop;
        line(fmt::format("add.u64 %rd1, %rd9, {};", table.size() * 4));
        for (uint32_t iteration = 0; iteration <= (loops ? kMostIterations : 0); ++iteration) {
            add_row([&](uint32_t thread) {
                return iteration < phase.offsets[thread].size() ? phase.offsets[thread][iteration] : kNoAccess;
            });
        }
        const std::string again = new_label();
        const std::string done = new_label();
        line(again + ": ld.global.u32 %r0, [%rd1]; setp.ne.u32 %p0, %r0, -1;");
        if (loops) line(fmt::format("@!%p0 bra {};", done));
        line(in_shared ? fmt::format("mov.u32 %r1, array{}; add.u32 %r0, %r0, %r1;", stage)
                       : fmt::format("add.u32 %r0, %r0, {}; mad.wide.u32 %rd0, %r0, 1, %b;", array));
        line(phase.access == AccessType::Read
                 ? "mov.u32 %r1, 0;"
                 : fmt::format("mul.lo.u32 %r1, %i, 0x9e3779b1; and.b32 %r1, %r1, 0xf0f0f0f0; or.b32 %r1, %r1, {};",
                               written_word(0, number)));
        line("mov.u32 %r2, %r1; mov.u32 %r3, %r1; mov.u32 %r4, %r1;");
        line(fmt::format("{}{} // {}", phase.control == Control::Guarded ? "@%p0 " : "", instruction(phase, in_shared),
                         tag_of(stage, number)));
        for (int word = 1; word <= 4 && phase.access == AccessType::Read; ++word)
            line(fmt::format("add.u32 %r9, %r9, %r{};", word));
        if (loops) line(fmt::format("add.u64 %rd1, %rd1, {}; bra {};", scenario_.thread_count() * 4, again));
        line(done + ":");
    }

    void apart(const std::string& code) {
        line(fmt::format("and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 0; @%p0 bra {0};\n{2} bra {1};\n{0}: {2}\n{1}:",
                         new_label(), new_label(), code));
    }

    // Counts the thread in at [%rd0], and waits until the count is %r5.
    void count_and_poll(const char* count, const char* poll) {
        line(fmt::format("{0} [%rd0], 1;\n{1}: {2}\nsetp.lt.u32 %p0, %r6, %r5; @%p0 bra {1};", count, new_label(),
                         poll));
    }

    void meet_by_flags(const Stage& stage, Sync sync, bool fenced) {
        load_for_team("%r5", stage, [](const Words& team) { return team.size(); });
        load_for_team("%r0", stage, [&](const Words&) { return reserve(16); });
        line("mad.wide.u32 %rd0, %r0, 1, %b;");
        if (sync == Sync::ReleaseFlags) {
            return count_and_poll(fenced ? "red.release.gpu.global.add.u32" : "red.relaxed.gpu.global.add.u32",
                                  "ld.acquire.gpu.global.u32 %r6, [%rd0];");
        }
        const char* fence = stage.team == Team::Grid ? "membar.gl;" : "membar.cta;";
        if (fenced) line(fence);
        count_and_poll("red.global.add.u32", sync == Sync::AtomicFlags ? "atom.global.add.u32 %r6, [%rd0], 0;"
                                                                       : "ld.volatile.global.u32 %r6, [%rd0];");
        line(fence);
    }

    void meet_by_leaders(bool fenced) {
        const std::string done = new_label();
        line(fmt::format("bar.sync 0;\nsetp.ne.u32 %p0, %t, 0; @%p0 bra {};", done));
        line(fmt::format("mov.u32 %r5, %nctaid.x; add.u64 %rd0, %b, {};", reserve(16)));
        if (fenced) line("membar.gl;");
        count_and_poll("red.global.add.u32", "ld.volatile.global.u32 %r6, [%rd0];");
        line(fmt::format("membar.gl;\n{}: bar.sync 0;", done));
    }

    void meet_by_mask(const Stage& stage, bool by_two_instructions) {
        load_for_team("%r5", stage, [&](const Words& team) {
            uint32_t mask = 0;
            for (const uint32_t thread : team) mask |= 1U << thread % scenario_.shape.threads % 32;
            return mask;
        });
        by_two_instructions ? apart("bar.warp.sync %r5;") : line("bar.warp.sync %r5;");
    }

    void meet_by_name(const Stage& stage) {
        load_for_team("%r5", stage, [&](const Words& team) { return 1 + team[0] % scenario_.shape.threads / 32; });
        load_for_team("%r6", stage, [](const Words& team) { return (team.size() + 31) / 32 * 32; });
        line("bar.sync %r5, %r6;");
    }

    void meet(const Stage& stage, Sync sync, bool intact) {
        if (sync == Sync::LeaderFlags) return meet_by_leaders(intact);
        if (sync >= Sync::AtomicFlags && sync <= Sync::ReleaseFlags) return meet_by_flags(stage, sync, intact);
        if (!intact) return;
        switch (sync) {
            case Sync::MaskedWarp:
            case Sync::MaskedWarpApart: return meet_by_mask(stage, sync == Sync::MaskedWarpApart);
            case Sync::FullWarp: return line("bar.warp.sync -1;");
            case Sync::NamedBarrier: return meet_by_name(stage);
            case Sync::Barrier: return line("bar.sync 0;");
            case Sync::BarrierApart: return apart("barrier.sync 0;");
            case Sync::CountingBarrier: return line("bar.red.popc.u32 %r0, 0, %p0;");
            default: close_kernel(); return open_kernel();
        }
    }

    const Scenario& scenario_;
    int labels_ = 0;
};

}  // namespace

std::string tag_of(size_t stage, size_t phase) { return fmt::format("phase {}.{}", stage, phase); }

KernelResult try_scenario(const Scenario& scenario, std::optional<SyncPoint> left_out, Simulation order) {
    const KernelWriter writer(scenario, left_out);
    PtxRunner runner(writer.text, order);
    const Allocation& table = runner.upload("table", writer.table);
    const Allocation& arrays = runner.upload("arrays", Words(writer.global_bytes / 4));
    const Allocation& sums = runner.upload("sums", Words(scenario.thread_count()));
    Outcome outcome;
    for (int part = 0; part < writer.kernel_count && outcome.status == Status::Success; ++part)
        outcome =
            runner.launch(fmt::format("part{}", part), scenario.shape, {table.address, arrays.address, sums.address});
    return runner.result_of(outcome, sums);
}

}  // namespace cugrade::sim::test
