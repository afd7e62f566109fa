// Traces of real kernels.
#include <doctest/doctest.h>

#include "grader/student/pictures/buffer_map.hpp"
#include "harness/base/error.hpp"
#include "tests/support/checking.hpp"

namespace cugrade {
namespace {

Replay traced(const std::string& id, const fs::path& file, const std::string& case_name) {
    setenv("CUGRADE_CACHE", (binary_folder() / "test-cache").c_str(), 0);
    const Course course(source_folder());
    const Exercise& exercise = course.find(id);
    const ExerciseResult result{.file = file, .seed = 1, .backends = {Backend::Simulator}};
    const Compiler compiler;
    return Replayer(exercise, load_spec(exercise.spec()), result, compiler).case_named(case_name).value();
}

TEST_CASE("a trace survives its encoding, and a short one is refused") {
    RunTrace trace{.lines = {{"caf\xe9.cu", 7}},
                   .buffers = {{.name = "c", .bytes = uint64_t{1} << 40, .written_outside = {-3, 9}}},
                   .requests = {{.block = 1 << 30, .lanes = ~0U, .offsets = {INT64_MAX, INT64_MIN, -1, 0, 4}}}};
    const std::string bytes = encode(trace);
    const RunTrace decoded = decode_trace(bytes);
    CHECK(decoded.lines == trace.lines);
    CHECK(decoded.buffers.at(0).bytes == trace.buffers[0].bytes);
    CHECK(decoded.buffers.at(0).written_outside == trace.buffers[0].written_outside);
    CHECK(decoded.requests.at(0).offsets == trace.requests[0].offsets);
    CHECK(encode(decoded) == bytes);
    for (size_t size = 1; size < bytes.size(); ++size) CHECK_THROWS_AS(decode_trace(bytes.substr(0, size)), Error);
}

TEST_CASE("the requests' costs add up to the counters") {
    const Replay replay = traced("transpose", labelled_case("transpose/tile-not-padded.cu"), "rows=33, cols=31");
    uint64_t sectors = 0;
    uint64_t conflicts = 0;
    for (const TracedRequest& request : replay.trace.requests) {
        const bool is_shared = replay.trace.buffers.at(request.buffer).space == TracedSpace::Shared;
        sectors += is_shared ? 0 : request.cost;
        conflicts += is_shared ? request.cost - request.ideal_cost : 0;
        CHECK(request.barriers == (replay.trace.lines.at(request.line).line == 12 ? 1 : 0));
    }
    const Counts counts = replay.record.counters.total();
    CHECK(conflicts > 0);
    CHECK(conflicts == counts.shared_load_conflicts + counts.shared_store_conflicts);
    CHECK(sectors == counts.load_sectors + counts.store_sectors);
}

TEST_CASE("a long trace is cut, but keeps every writer and the accesses that go wrong") {
    const Replay replay = traced("vector-add", labelled_case("vector-add/no-bounds-check.cu"), "n=270001");
    const RunTrace& trace = replay.trace;
    constexpr uint64_t kRequests = uint64_t{1055} * 8 * 3;
    constexpr uint64_t kInvalidRequests = 9;
    CHECK(trace.requests.size() == kMostTracedRequests + kInvalidRequests);
    CHECK(trace.requests.size() + trace.requests_left_out >= kRequests);
    CHECK(trace.launches.at(0).whole_blocks == kMostTracedRequests / 24);
    CHECK(trace.requests.back().invalid_lanes == ~0U);

    const BufferMap map = damaged_buffer(replay).value();
    CHECK(map.writer_of(270000)->block == 1054);
    CHECK(map.written_outside.size() == 79);
    CHECK(map.written_outside.front() == 270001);
}

TEST_CASE("a student's own buffers are known for copies of the host's arguments") {
    const Replay replay = traced("host-device", solution_of("03-host-device"), "n=1025");
    const BufferMap c = map_of(replay, 2);
    CHECK(map_of(replay, 0).traced.value() != map_of(replay, 1).traced.value());
    CHECK(c.traced == replay.trace.requests.back().buffer);
    CHECK(c.writer_of(1024)->block == volume(replay.trace.launches.at(0).grid) - 1);
}

}  // namespace
}  // namespace cugrade
