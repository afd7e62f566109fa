// The command graph and its sets of bytes, against plain models of them.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>
#include <set>

#include "harness/runtime/order/stream_assignment.hpp"
#include "tests/worker/scripted_link.hpp"
#include "tests/worker/simulated_session.hpp"

namespace cugrade::test {
namespace {

// Each step knows all steps before it that it waits for. The host is one more stream, which every later step follows.
class OrderModel {
public:
    static constexpr std::array<StreamId, 5> kStreams = {0, 4, 8, 13, 18};  // 13 is non-blocking, 18 per-thread.
    using Steps = std::set<size_t>;

    Steps before(StreamId stream) const {
        Steps steps = host;
        for (const auto& [other, latest] : latest_) {
            const bool both_block = ((stream | other) & protocol::kNonBlockingStream) == 0;
            if (other == stream || (both_block && (stream == 0 || other == 0)))
                steps.insert(latest.begin(), latest.end());
        }
        return steps;
    }

    Steps add(StreamId stream, Steps also) {
        also.merge(before(stream));
        return latest_[stream] = also;
    }

    // Returns whether it races.
    bool write(StreamId stream, size_t element) {
        const Steps earlier = add(stream, {elements_.size()});
        elements_.push_back(element);
        for (size_t step = 0; step < elements_.size(); ++step) {
            if (elements_[step] == element && !earlier.contains(step)) return true;
        }
        return false;
    }

    Steps host;

private:
    std::map<StreamId, Steps> latest_;
    std::vector<size_t> elements_;
};

}  // namespace

TEST_CASE("random programs of streams and events race exactly where a search of their graph says") {
    int races = 0;
    constexpr int kPrograms = 400;
    for (int seed = 0; seed < kPrograms; ++seed) {
        std::mt19937 random(seed);
        OrderModel model;
        std::array<OrderModel::Steps, 3> events;
        std::string script = "Ready\n";
        uint64_t racing_line = 0;
        for (int step = 1; step < 24 && racing_line == 0; ++step) {
            const StreamId stream = OrderModel::kStreams.at(random() % OrderModel::kStreams.size());
            const size_t event = random() % events.size();
            const size_t element = random() % 4;
            script += fmt::format("Stream {}\n", stream);
            switch (random() % 7) {
                case 0:
                    script += fmt::format("RecordEvent {} {}\n", event, step % 2);
                    events.at(event) = model.add(stream, {});
                    break;
                case 1:
                    script += fmt::format("MakeStreamWait {}\n", event);
                    model.add(stream, events.at(event));
                    break;
                case 2:
                    script += "WaitForStream 0\n";
                    model.host = model.before(stream);
                    break;
                case 3:
                    script += fmt::format("WaitForEvent 0 {}\n", event);
                    model.host.insert(events.at(event).begin(), events.at(event).end());
                    break;
                default:
                    script += fmt::format("Fill @0+{} 4 {} 4 1 1\n", 4 * element, step);
                    if (model.write(stream, element)) racing_line = 1 + 2 * step;
            }
        }
        INFO(script);
        const Record record = SimulatedSession(std::make_unique<ScriptedLink>(script + "Ready")).call_solve();
        REQUIRE(record.returned);
        REQUIRE(record.findings.size() == (racing_line != 0 ? 1 : 0));
        if (racing_line == 0) continue;
        ++races;
        CHECK(record.findings[0].kind == Kind::DataRace);
        CHECK(record.findings[0].host_frames == std::vector{racing_line});
    }
    CHECK(races > kPrograms / 10);
    CHECK(races < kPrograms - kPrograms / 10);
}

TEST_CASE("in a GPU's streams, work waits for all that the program says, and for nothing else while streams are left") {
    int with_spare_streams = 0;
    constexpr int kPrograms = 300;
    for (int seed = 0; seed < kPrograms; ++seed) {
        INFO(seed);
        std::mt19937 random(seed);
        const uint64_t stream_count = 1 + random() % (uint64_t{3} * StreamAssignment::kMostStreams);
        StreamOrder order;
        std::deque<StreamCommand> commands;
        std::vector<const StreamCommand*> owners;
        for (CommandId id = 1; id <= 60; ++id) {
            const StreamId number = random() % stream_count;
            const StreamId stream = 4 * number + (number % 3 == 1 ? protocol::kNonBlockingStream : 0);
            if (id > 1 && random() % 4 == 0) order.make_wait(stream, commands[random() % commands.size()].clock);
            commands.push_back({.stream = stream, .id = id, .clock = order.add(stream, id)});
            owners.insert(owners.end(), random() % 3, &commands.back());
        }
        const std::vector<StreamAssignment> assignments = assign_streams(owners);
        REQUIRE(assignments.size() == owners.size());
        std::vector<std::set<size_t>> streams;  // What each has done, or waited for.
        std::vector<std::set<size_t>> done_by;
        bool waits_too_long = false;
        for (size_t place = 0; place < owners.size(); ++place) {
            if (assignments[place].stream == streams.size()) streams.emplace_back();
            std::set<size_t>& done = streams.at(assignments[place].stream);
            for (const size_t earlier : assignments[place].waits_for)
                done.insert(done_by.at(earlier).begin(), done_by.at(earlier).end());
            for (size_t earlier = 0; earlier < place; ++earlier) {
                const bool must_wait = owners[earlier]->is_in(owners[place]->clock);
                REQUIRE((done.contains(earlier) || !must_wait));
                waits_too_long = waits_too_long || (done.contains(earlier) && !must_wait);
            }
            done.insert(place);
            done_by.push_back(done);
        }
        CHECK(streams.size() <= StreamAssignment::kMostStreams);
        if (streams.size() == StreamAssignment::kMostStreams) continue;
        ++with_spare_streams;
        CHECK(!waits_too_long);
    }
    CHECK(with_spare_streams > kPrograms / 10);
    CHECK(with_spare_streams < kPrograms - kPrograms / 10);
}

TEST_CASE("a set of bytes answers as a plain set does") {
    constexpr uint64_t kRoom = 4 * ByteSet::kPageBytes;
    for (int seed = 0; seed < 200; ++seed) {
        INFO(seed);
        std::mt19937 random(seed);
        const auto length = [&] { return random() % (random() % 8 == 0 ? 2 * ByteSet::kPageBytes : 130); };
        std::array<ByteSet, 2> sets;
        std::array<std::vector<bool>, 2> models;
        models.fill(std::vector<bool>(2 * kRoom));
        for (int step = 0; step < 12; ++step) {
            const uint64_t start = random() % kRoom;
            const uint64_t bytes = length();
            sets.at(step % 2).add(start, bytes);
            std::fill_n(models.at(step % 2).begin() + static_cast<ptrdiff_t>(start), bytes, true);
        }
        const auto first_where = [](uint64_t start, uint64_t end, auto test) -> std::optional<uint64_t> {
            for (; start < end; ++start) {
                if (test(start)) return start;
            }
            return std::nullopt;
        };
        CHECK(sets[0].first_shared_with(sets[1]) ==
              first_where(0, 2 * kRoom, [&](uint64_t byte) { return models[0][byte] && models[1][byte]; }));
        for (int query = 0; query < 20; ++query) {
            const uint64_t start = random() % kRoom;
            const uint64_t bytes = length();
            CHECK(sets[0].first_in(start, bytes) ==
                  first_where(start, start + bytes, [&](uint64_t byte) -> bool { return models[0][byte]; }));
        }
    }
}

}  // namespace cugrade::test
