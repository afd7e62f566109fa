// Who touched what in one simulated call of solve. Pictures are drawn from it; no verdict rests on it.
#pragma once

#include <string_view>

#include "harness/plan/record.hpp"

namespace cugrade {

// Past these a trace leaves things out, and notes that it has.
constexpr size_t kMostTracedRequests = 16384;
constexpr size_t kMostTracedInvalidAccesses = 2048;  // More requests, for those that go wrong.
constexpr size_t kMostTracedLaunches = 64;
constexpr size_t kMostTracedBuffers = 64;
constexpr size_t kMostTracedElements = size_t{1} << 21;  // Whose writers are kept, in all buffers together.
constexpr size_t kMostTracedOverruns = size_t{1} << 16;  // In each buffer.

enum class TracedSpace : uint8_t { Global, Shared, Constant, Nowhere };
enum class TracedVerb : uint8_t { Read, Write, Atomic };

// A place in RunTrace::writers, or one of these two.
using WriterId = uint32_t;
constexpr WriterId kNoWriter = 0;
constexpr WriterId kSeveralWriters = 1;  // Blocks of one launch.

struct TracedWriter {
    uint32_t launch = 0;  // Counting all of them, also those past the limit.
    uint64_t block = 0;
};

struct TracedBuffer {
    std::string name;  // Empty for the student's own.
    TracedSpace space = TracedSpace::Global;
    bool is_argument = false;
    uint64_t bytes = 0;
    uint32_t element_bytes = 1;          // If it is not an argument, as the first access suggests.
    std::string digest;                  // Of the last contents of the student's own, to tell what it is a copy of.
    std::vector<WriterId> last_writers;  // By element; empty if no kernel wrote it, or past the limit.
    bool has_all_writers = true;
    std::vector<int64_t> written_outside;  // Elements, in order.
    std::vector<uint64_t> shape;           // Of a shared array with two or more dimensions.
};

struct TracedLaunch {
    int logged = 0;  // Its place in the launch log, if that is long enough.
    Dim3 grid{};
    Dim3 block{};
    uint64_t whole_blocks = 0;  // No request of the blocks below this one is left out.
};

// One warp's load, store or atomic on one buffer. Local memory is left out.
struct TracedRequest {
    uint32_t launch = 0;
    uint64_t block = 0;
    uint32_t warp = 0;
    uint32_t line = 0;  // A place in RunTrace::lines.
    uint32_t buffer = 0;
    TracedVerb verb = TracedVerb::Read;
    uint32_t bytes = 0;     // For each lane.
    uint32_t barriers = 0;  // How many its block had passed.
    uint32_t lanes = 0;
    uint32_t invalid_lanes = 0;  // Those of the lanes whose access was not carried out.
    // Sectors for global loads and stores, passes for shared ones, and otherwise different addresses.
    uint32_t cost = 0;
    uint32_t ideal_cost = 0;
    uint32_t lanes_per_pass = 32;
    bool is_fetch = false;              // Through a texture: one request for each texel of the filter.
    std::array<int64_t, 32> offsets{};  // In bytes, by lane.
};

struct RaceSide {
    uint64_t block = 0;
    uint32_t thread = 0;
    uint32_t line = 0;
    TracedVerb verb = TracedVerb::Read;
};

struct TracedRace {
    uint32_t launch = 0;
    uint32_t buffer = 0;
    int64_t offset = 0;
    RaceSide later;
    RaceSide earlier;
    bool is_harmless = false;  // Both wrote the same value.
};

struct RunTrace {
    std::vector<SourceLine> lines;
    std::vector<TracedBuffer> buffers;
    std::vector<TracedLaunch> launches;
    std::vector<TracedWriter> writers = {{}, {}};
    std::vector<TracedRequest> requests;  // In the order that they ran.
    uint64_t requests_left_out = 0;
    std::vector<TracedRace> races;
};

std::string encode(RunTrace trace);
// No bytes are an empty trace. Too few are an Error.
RunTrace decode_trace(std::string_view bytes);

}  // namespace cugrade
