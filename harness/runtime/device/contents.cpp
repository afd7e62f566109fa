#include "harness/runtime/device/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/base/error.hpp"
#include "harness/plan/data_file.hpp"
#include "harness/runtime/device/host_memory.hpp"

namespace cugrade {
namespace {

template <class T>
T element(const Bytes& bytes, uint64_t index) {
    T value;
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return value;
}

bool is_poison(const Bytes& bytes, uint64_t offset, uint64_t size) {
    for (uint64_t place = offset; place < offset + size; ++place) {
        if (bytes[place] != std::byte{poison_byte(place)}) return false;
    }
    return true;
}

double number_at(const Argument& argument, const Bytes& bytes, uint64_t index) {
    return with_type(argument.type,
                     [&](auto zero) { return static_cast<double>(element<decltype(zero)>(bytes, index)); });
}

void store_number(const Argument& argument, Bytes& bytes, uint64_t index, double number) {
    constexpr double kLargestWhole = 0x1p62;
    const int64_t whole = number > -kLargestWhole && number < kLargestWhole ? static_cast<int64_t>(number) : 0;
    with_type(argument.type, [&](auto zero) {
        using T = decltype(zero);
        const T value = is_real(argument.type) ? static_cast<T>(number) : static_cast<T>(whole);
        std::memcpy(&bytes[index * sizeof value], &value, sizeof value);
    });
}

}  // namespace

bool is_all_poison(const Bytes& bytes) { return is_poison(bytes, 0, bytes.size()); }

Bytes initial_bytes(const Argument& argument, uint64_t key) {
    Bytes bytes(argument.bytes());
    if (argument.poisoned) {
        fill_with_poison(bytes);
        return bytes;
    }
    if (!argument.file.empty()) {
        const std::string data = read_data_file(argument.file, argument.type);
        if (data.size() != bytes.size()) throw CourseError(argument.file + " changed its size meanwhile. Try again.");
        std::memcpy(bytes.data(), data.data(), data.size());
        return bytes;
    }
    with_type(argument.type, [&](auto zero) {
        const uint64_t count = argument.elements();
        for (uint64_t index = 0; index < count; ++index) {
            const auto value = generate<decltype(zero)>(argument.values, key, index);
            std::memcpy(&bytes[index * sizeof value], &value, sizeof value);
        }
    });
    return bytes;
}

Contents initial_contents(const Case& task, uint64_t seed) {
    Contents contents;
    for (const Argument& argument : task.arguments) {
        contents.push_back(argument.is_buffer() ? initial_bytes(argument, key_for(seed, contents.size())) : Bytes());
    }
    return contents;
}

Contents trivial_output_contents(const Case& task, const Contents& initial, const std::string& source) {
    const auto from = std::find_if(task.arguments.begin(), task.arguments.end(), [&](const Argument& argument) {
        return argument.is_buffer() && argument.name == source;
    });
    const bool zeros = from == task.arguments.end();
    if (zeros && source != "0") throw Error("there is no buffer named " + source);
    Contents contents = initial;
    for (size_t place = 0; place < contents.size(); ++place) {
        const Argument& output = task.arguments[place];
        const uint64_t count = output.is_written() ? output.elements() : 0;
        for (uint64_t index = 0; index < count; ++index) {
            store_number(
                output, contents[place], index,
                zeros ? 0 : number_at(*from, initial[from - task.arguments.begin()], index % from->elements()));
        }
    }
    return contents;
}

Mismatch compare(const Argument& argument, const Bytes& actual, const Bytes& expected,
                 const std::optional<std::vector<bool>>& unwritten) {
    Mismatch mismatch{argument.name, !argument.is_written()};
    const Tolerance tolerance = argument.is_written() ? argument.tolerance : Tolerance{};
    with_type(argument.type, [&](auto zero) {
        using T = decltype(zero);
        const uint64_t count = argument.elements();
        for (uint64_t index = 0; index < count; ++index) {
            const bool right = agrees(element<T>(actual, index), element<T>(expected, index), tolerance);
            const auto poisoned = [&](const Bytes& bytes) { return is_poison(bytes, index * sizeof(T), sizeof(T)); };
            // Where the expected result is itself untouched, such as a row's padding, nothing has to be written.
            if (argument.poisoned &&
                (unwritten ? (*unwritten)[index] && !poisoned(expected) : !right && poisoned(actual))) {
                mismatch.unwritten.add(index);
            } else if (!right) {
                mismatch.wrong.add(index);
            }
        }
        if (mismatch.wrong.count == 0) return;
        mismatch.actual = fmt::format("{}", +element<T>(actual, mismatch.wrong.first));
        mismatch.expected = fmt::format("{}", +element<T>(expected, mismatch.wrong.first));
    });
    return mismatch;
}

}  // namespace cugrade
