#include "grader/student/pictures/buffer_map.hpp"

#include <algorithm>
#include <cstring>

#include "harness/base/hash.hpp"

namespace cugrade {
namespace {

constexpr uint64_t kMostChannels = 4;

template <class T>
T element_in(const std::string& bytes, uint64_t element) {
    T value;
    std::memcpy(&value, bytes.data() + element * sizeof value, sizeof value);
    return value;
}

double number_in(const std::string& bytes, ElementType type, uint64_t element) {
    return with_type(type, [&](auto zero) { return static_cast<double>(element_in<decltype(zero)>(bytes, element)); });
}

bool element_agrees(const BufferMap& map, uint64_t element, uint64_t other) {
    const Tolerance tolerance = map.argument->is_written() ? map.argument->tolerance : Tolerance{};
    return with_type(map.argument->type, [&](auto zero) {
        using T = decltype(zero);
        return agrees(element_in<T>(map.image->actual, element), element_in<T>(map.image->expected, other), tolerance);
    });
}

bool is_as_at_first(const BufferMap& map, const std::string& bytes, uint64_t element) {
    const uint64_t size = size_of(map.argument->type);
    return std::memcmp(&bytes[element * size], &map.image->initial[element * size], size) == 0;
}

// A short last side is a pixel's channels, unless one of the case's sizes accounts for it.
bool has_channels(const Argument& argument, std::vector<uint64_t> sizes) {
    const std::vector<uint64_t>& shape = argument.shape;
    if (shape.size() != 3 || shape[2] > kMostChannels) return false;
    for (const uint64_t side : {shape[0], shape[1]}) {
        if (const auto size = std::ranges::find(sizes, side); size != sizes.end()) sizes.erase(size);
    }
    return argument.type == ElementType::Uint8 || std::ranges::count(sizes, shape[2]) == 0;
}

// Padding is the end of each row that serial.cpp leaves alone, where one of the case's sizes is the rest's width.
void find_padding(BufferMap& map, const std::vector<uint64_t>& sizes) {
    Layout& layout = map.layout;
    if (layout.rank != 2 || !map.argument->is_written()) return;
    uint64_t used = 0;
    uint64_t damaged = 0;
    for (uint64_t element = 0; element < map.argument->elements(); ++element) {
        const uint64_t end = element % layout.pitch + 1;
        if (!is_as_at_first(map, map.image->expected, element)) used = std::max(used, end);
        if (!element_agrees(map, element, element)) damaged = std::max(damaged, end);
    }
    const auto is_width = [&](uint64_t channels) {
        return used % channels == 0 && std::ranges::count(sizes, used / channels) > 0;
    };
    if (!is_width(layout.channels) && layout.channels == 1 && map.argument->type == ElementType::Uint8)
        layout.channels = is_width(3) ? 3 : is_width(kMostChannels) ? kMostChannels : 1;
    if (used == 0 || !is_width(layout.channels)) return;
    layout.padding_from = used < layout.pitch ? used : 0;
    if (damaged > used) layout.channels = 1;
    layout.extents[2] = (damaged > used ? layout.pitch : used) / layout.channels;
}

std::optional<uint32_t> traced_buffer_of(const BufferMap& map) {
    const std::vector<TracedBuffer>& buffers = map.replay->trace.buffers;
    auto found = std::ranges::find_if(
        buffers, [&](const TracedBuffer& buffer) { return buffer.is_argument && buffer.name == map.argument->name; });
    if (found == buffers.end() && !map.image->actual.empty()) {
        const std::string digest = sha256(map.image->actual);
        found = std::ranges::find_if(buffers, [&](const TracedBuffer& buffer) {
            return buffer.digest == digest && buffer.last_writers.empty() != map.argument->is_written();
        });
    }
    return found == buffers.end() ? std::nullopt : std::optional<uint32_t>(found - buffers.begin());
}

void add_writers(BufferMap& map) {
    map.writers.assign(map.layout.cells(), kNoWriter);
    if (!map.traced) return;
    const TracedBuffer& buffer = map.replay->trace.buffers[*map.traced];
    const uint64_t size = size_of(map.argument->type);
    if (buffer.element_bytes == size) map.written_outside = buffer.written_outside;
    if (buffer.last_writers.empty() || !buffer.has_all_writers) return;
    for (uint64_t cell = 0; cell < map.writers.size(); ++cell)
        map.writers[cell] = buffer.last_writers.at(map.layout.element_of(cell) * size / buffer.element_bytes);
}

CellMark mark_of(const BufferMap& map, uint64_t element, bool may_be_written) {
    const BufferImage& image = *map.image;
    const bool is_right = element_agrees(map, element, element);
    bool is_unwritten = !is_right && is_as_at_first(map, image.actual, element);
    if (!map.argument->poisoned) {
        is_unwritten = is_unwritten && !may_be_written;
    } else if (!image.unwritten.empty()) {
        is_unwritten = image.unwritten[element] && !is_as_at_first(map, image.expected, element);
    }
    return is_unwritten ? CellMark::Unwritten : is_right ? CellMark::Right : CellMark::Wrong;
}

void add_marks(BufferMap& map) {
    const bool knows_writers = !map.traced || map.replay->trace.buffers[*map.traced].has_all_writers;
    map.marks.assign(map.layout.cells(), CellMark::Right);
    for (uint64_t cell = 0; cell < map.marks.size(); ++cell) {
        for (uint64_t channel = 0; channel < map.layout.channels; ++channel) {
            const CellMark mark =
                mark_of(map, map.layout.element_of(cell) + channel, !knows_writers || map.writers[cell] != kNoWriter);
            map.marks[cell] = std::max(map.marks[cell], mark);
        }
    }
}

}  // namespace

Layout declared_layout(const Argument& argument, const std::vector<uint64_t>& sizes) {
    const std::vector<uint64_t>& shape = argument.shape;
    if (has_channels(argument, sizes))
        return {.rank = 2, .extents = {1, shape[0], shape[1]}, .channels = shape[2], .pitch = shape[1] * shape[2]};
    const uint64_t columns = shape.empty() ? 1 : shape.back();
    const uint64_t rows = shape.size() < 2 ? 1 : shape[shape.size() - 2];
    return {.rank = std::clamp<size_t>(shape.size(), 1, 3),
            .extents = {argument.elements() / rows / columns, rows, columns},
            .pitch = columns};
}

Extents place_in(const Extents& extents, uint64_t cell) {
    return {cell / extents[2] / extents[1], cell / extents[2] % extents[1], cell % extents[2]};
}

uint64_t stride_in(const Extents& extents, size_t axis) {
    return axis == 2 ? 1 : axis == 1 ? extents[2] : extents[2] * extents[1];
}

uint64_t BufferMap::count(CellMark mark) const { return std::ranges::count(marks, mark); }

bool BufferMap::holds_value_of(uint64_t cell, uint64_t other) const {
    for (uint64_t channel = 0; channel < layout.channels; ++channel) {
        if (!element_agrees(*this, layout.element_of(cell) + channel, layout.element_of(other) + channel)) return false;
    }
    return marks[cell] != CellMark::Unwritten;
}

double BufferMap::actual(uint64_t element) const { return number_in(image->actual, argument->type, element); }
double BufferMap::expected(uint64_t element) const { return number_in(image->expected, argument->type, element); }

const TracedWriter* BufferMap::writer_of(uint64_t cell) const {
    return writers[cell] > kSeveralWriters ? &replay->trace.writers.at(writers[cell]) : nullptr;
}

const TracedLaunch* BufferMap::launch_of(uint64_t cell) const {
    const std::vector<TracedLaunch>& launches = replay->trace.launches;
    const TracedWriter* writer = writer_of(cell);
    if (writer == nullptr) return launches.size() == 1 ? launches.data() : nullptr;
    return writer->launch < launches.size() ? &launches[writer->launch] : nullptr;
}

BufferMap map_of(const Replay& replay, size_t argument) {
    BufferMap map{&replay, &replay.task.arguments.at(argument), &replay.record.images.at(argument)};
    const std::vector<uint64_t> sizes = sizes_in(replay.task);
    const bool was_compared = !map.image->actual.empty();
    map.layout = declared_layout(*map.argument, sizes);
    if (was_compared) find_padding(map, sizes);
    map.traced = traced_buffer_of(map);
    add_writers(map);
    if (was_compared) add_marks(map);
    return map;
}

std::optional<BufferMap> damaged_buffer(const Replay& replay) {
    for (const bool is_written : {true, false}) {
        for (size_t index = 0; index < replay.record.images.size(); ++index) {
            const Argument& argument = replay.task.arguments.at(index);
            if (argument.is_written() != is_written || replay.record.images[index].actual.empty()) continue;
            BufferMap map = map_of(replay, index);
            if (map.count(CellMark::Right) < map.marks.size() || !map.written_outside.empty()) return map;
        }
    }
    return std::nullopt;
}

std::vector<uint64_t> sizes_in(const Case& task) {
    std::vector<uint64_t> sizes(task.sizes.begin(), task.sizes.end());
    for (const Argument& argument : task.arguments) {
        if (!argument.is_buffer() && !is_real(argument.type)) sizes.push_back(argument.scalar_bits);
    }
    std::erase(sizes, 0);
    return sizes;
}

}  // namespace cugrade
