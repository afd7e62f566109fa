// A replay made by hand: one right output, which a test then spoils.
#pragma once

#include <cstring>
#include <functional>

#include "grader/student/pictures/buffer_map.hpp"
#include "grader/student/pictures/terminal_map.hpp"

namespace cugrade {

template <class T = float>
class FakeReplay {
public:
    // Each block writes one tile, whose sides are in the order of the shape's.
    FakeReplay(const std::vector<uint64_t>& shape, std::vector<uint64_t> tile) {
        output = {{"out", sizeof(T) == 1 ? ElementType::Uint8 : ElementType::Float, Role::Output}};
        output.shape = shape;
        output.poisoned = true;
        sizes = shape;
        const Values values = sizeof(T) == 1 ? Values{.min = 10, .max = 240, .whole = true} : Values{};
        for (uint64_t index = 0; index < output.elements(); ++index) expected.push_back(generate<T>(values, 1, index));
        actual = expected;
        unwritten.resize(size());

        Extents extents{1, 1, 1};
        std::copy(shape.begin(), shape.end(), extents.end() - shape.size());
        tile.insert(tile.begin(), 3 - tile.size(), 1);
        for (size_t axis = 0; axis < 3; ++axis) {
            launch.block[2 - axis] = tile[axis];
            launch.grid[2 - axis] = (extents[axis] + tile[axis] - 1) / tile[axis];
        }
        for (uint64_t index = 0; index < size(); ++index) {
            const Extents at = place_in(extents, index);
            writers.push_back(
                id_of((at[0] / tile[0] * launch.grid[1] + at[1] / tile[1]) * launch.grid[0] + at[2] / tile[2]));
        }
    }

    static WriterId id_of(uint64_t block) { return kSeveralWriters + 1 + block; }
    uint64_t size() const { return expected.size(); }

    using Choice = std::function<bool(uint64_t)>;

    FakeReplay& spoil(const Choice& is_chosen, T error = 7) {
        for (uint64_t index = 0; index < size(); ++index) actual[index] += is_chosen(index) ? error : 0;
        return *this;
    }
    FakeReplay& skip(const Choice& is_chosen) {
        for (uint64_t index = 0; index < size(); ++index) {
            if (!is_chosen(index)) continue;
            unwritten[index] = true;
            actual[index] = 0;
            writers[index] = kNoWriter;
        }
        return *this;
    }
    // A source outside the output gives junk.
    FakeReplay& move(const std::function<uint64_t(uint64_t)>& source_of) {
        for (uint64_t index = 0; index < size(); ++index)
            actual[index] = source_of(index) < size() ? expected[source_of(index)] : 9;
        return *this;
    }

    // The last one is kept, for maps to refer to.
    Replay& replay() {
        const auto bytes = [](const std::vector<T>& values) {
            return std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
        };
        replay_ = {{.name = "n=" + std::to_string(size()), .arguments = {output}}};
        replay_.task.sizes.assign(sizes.begin(), sizes.end());
        replay_.record.images = {{"out", bytes(std::vector<T>(size())), bytes(actual), bytes(expected), unwritten}};
        RunTrace& trace = replay_.trace;
        trace.launches = {launch};
        for (uint64_t block = 0; block < volume(launch.grid); ++block) trace.writers.push_back({0, block});
        trace.buffers = {{.name = "out",
                          .is_argument = true,
                          .bytes = output.bytes(),
                          .element_bytes = sizeof(T),
                          .last_writers = writers,
                          .written_outside = outside}};
        return replay_;
    }

    BufferMap map() { return map_of(replay(), 0); }
    std::string sentence() { return recognise(map()).value_or(""); }
    std::string pattern() { return sentence().substr(0, sentence().find(':')); }
    std::string picture(TextStyle style = {}) { return "\n" + terminal_map(map(), style); }

    Argument output;
    std::vector<uint64_t> sizes;
    TracedLaunch launch;
    std::vector<T> expected;
    std::vector<T> actual;
    std::vector<bool> unwritten;
    std::vector<WriterId> writers;
    std::vector<int64_t> outside;

private:
    Replay replay_;
};

inline auto from(uint64_t first) {
    return [first](uint64_t index) { return index >= first; };
}

inline auto only(uint64_t chosen) {
    return [chosen](uint64_t index) { return index == chosen; };
}

}  // namespace cugrade
