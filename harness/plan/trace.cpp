// A trace is mostly small numbers, so each takes only the bytes that it needs, seven bits to a byte.
#include "harness/plan/trace.hpp"

#include <tuple>

#include "harness/base/error.hpp"

namespace cugrade {
namespace {

auto fields_of(SourceLine& it) { return std::tie(it.file, it.line); }
auto fields_of(TracedWriter& it) { return std::tie(it.launch, it.block); }
auto fields_of(TracedLaunch& it) { return std::tie(it.logged, it.grid, it.block, it.whole_blocks); }
auto fields_of(RaceSide& it) { return std::tie(it.block, it.thread, it.line, it.verb); }
auto fields_of(TracedRace& it) {
    return std::tie(it.launch, it.buffer, it.offset, it.later, it.earlier, it.is_harmless);
}
auto fields_of(TracedBuffer& it) {
    return std::tie(it.name, it.space, it.is_argument, it.bytes, it.element_bytes, it.digest, it.last_writers,
                    it.has_all_writers, it.written_outside, it.shape);
}
auto fields_of(TracedRequest& it) {
    return std::tie(it.launch, it.block, it.warp, it.line, it.buffer, it.verb, it.bytes, it.barriers, it.lanes,
                    it.invalid_lanes, it.cost, it.ideal_cost, it.lanes_per_pass, it.is_fetch, it.offsets);
}
auto fields_of(RunTrace& it) {
    return std::tie(it.lines, it.buffers, it.launches, it.writers, it.requests, it.requests_left_out, it.races);
}

// Writes or reads, so that the layout is stated once.
class TraceCoder {
public:
    TraceCoder() = default;
    explicit TraceCoder(std::string_view input) : reads_(true), input_(input) {}

    template <class T>
    void pass(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            value = static_cast<T>(number(static_cast<uint64_t>(value)));
        } else if constexpr (requires { value.begin(); }) {
            if constexpr (requires { value.resize(0); }) value.resize(length(value.size()));
            for (auto& item : value) pass(item);
        } else {
            std::apply([this](auto&... field) { (this->pass(field), ...); }, fields_of(value));
        }
    }

    // Neighbouring lanes lie close together, so this keeps the steps between them, with the sign in the lowest bit.
    void pass(std::array<int64_t, 32>& offsets) {
        uint64_t previous = 0;
        for (int64_t& offset : offsets) {
            const uint64_t step = static_cast<uint64_t>(offset) - previous;
            const uint64_t folded = number(step << 1 ^ -(step >> 63));
            previous += folded >> 1 ^ -(folded & 1);
            offset = static_cast<int64_t>(previous);
        }
    }

    std::string output;

private:
    uint64_t number(uint64_t value) {
        if (reads_) return read_number();
        uint64_t rest = value;
        for (; rest >= 0x80; rest >>= 7) output += static_cast<char>(rest | 0x80);
        output += static_cast<char>(rest);
        return value;
    }

    uint64_t read_number() {
        uint64_t value = 0;
        for (int shift = 0; shift < 64 && next_ < input_.size(); shift += 7) {
            const auto byte = static_cast<unsigned char>(input_[next_++]);
            value |= uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
        throw Error("the trace is damaged");
    }

    uint64_t length(uint64_t value) {
        value = number(value);
        if (reads_ && value > input_.size() - next_) throw Error("the trace is damaged");
        return value;
    }

    bool reads_ = false;
    std::string_view input_;
    size_t next_ = 0;
};

}  // namespace

std::string encode(RunTrace trace) {
    TraceCoder coder;
    coder.pass(trace);
    return std::move(coder.output);
}

RunTrace decode_trace(std::string_view bytes) {
    RunTrace trace;
    if (!bytes.empty()) TraceCoder(bytes).pass(trace);
    return trace;
}

}  // namespace cugrade
