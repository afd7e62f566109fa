#include "harness/worker/serial.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <deque>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/plan/serial_calls.hpp"
#include "harness/worker/forked_call.hpp"

namespace cugrade {
namespace {

// What a call answers starts with one of these.
constexpr char kFault = '!';
constexpr char kAnswer = '=';

// The values for one call of a function of serial.cpp, added in the order of serial_calls.hpp.
class SerialCaller {
public:
    SerialCaller(const std::string& library, const Case& task) : library_(library), task_(task) {}

    // `result` is where the buffer goes afterwards, if the function is meant to change it.
    void add_buffer(const std::string& name, const Bytes& bytes, Bytes* result = nullptr) {
        // Small cases show an overrun, so a large one is spared the copy.
        if (task_.large && result == nullptr) return values_.push_back(reinterpret_cast<uint64_t>(bytes.data()));
        const GuardedCopy& copy = copies_.emplace_back(name, bytes);
        results_.push_back(result);
        values_.push_back(reinterpret_cast<uint64_t>(copy.bytes().data()));
    }

    void add_argument(const Argument& argument, const Bytes& bytes, Bytes* result = nullptr) {
        argument.is_buffer() ? add_buffer(argument.name, bytes, result) : values_.push_back(argument.scalar_bits);
    }

    void add_sizes_and(uint64_t seed) {
        values_.insert(values_.end(), task_.sizes.begin(), task_.sizes.end());
        values_.push_back(seed);
    }

    // In a forked process. Returns the function's text.
    std::string call(const std::string& function, std::string_view advice) {
        std::vector<const GuardedCopy*> guarded;
        for (const GuardedCopy& copy : copies_) guarded.push_back(&copy);
        constexpr unsigned kSmallSeconds = 2;
        constexpr unsigned kBigSeconds = 60;
        ForkedOutcome outcome =
            call_in_fork([&] { return enter(function); }, guarded, task_.is_big() ? kBigSeconds : kSmallSeconds);
        if (outcome.text.starts_with(kFault)) outcome.fault = outcome.text.substr(1);
        if (!outcome.fault.empty()) {
            throw CourseError(
                printable(fmt::format("the exercise is at fault: with {}, `{}` in serial.cpp {}{} {}", task_.name,
                                      function, outcome.fault, outcome.fault.ends_with('.') ? "" : ".", advice)));
        }
        for (size_t index = 0; index < copies_.size(); ++index) {
            const std::span<std::byte> bytes = copies_[index].bytes();
            if (results_[index] != nullptr) results_[index]->assign(bytes.begin(), bytes.end());
        }
        return outcome.text.substr(1);
    }

    // In this process. The library is loaded only now, since its globals' constructors are the author's code too.
    std::string enter(const std::string& function) {
        void* library = dlopen(library_.c_str(), RTLD_NOW | RTLD_LOCAL);
        void* entry = library != nullptr ? dlsym(library, (kSerialCallPrefix + function).c_str()) : nullptr;
        if (entry == nullptr) return fmt::format("{}cannot be loaded: {}", kFault, dlerror());
        std::vector<void*> pointers;
        pointers.reserve(values_.size());
        for (uint64_t& value : values_) pointers.push_back(&value);
        bool threw = false;
        const char* text = reinterpret_cast<SerialCall>(entry)(pointers.data(), &threw);
        if (threw) return fmt::format("{}threw an exception: {}", kFault, text);
        return fmt::format("{}{}", kAnswer, text != nullptr ? text : "");
    }

private:
    const std::string& library_;
    const Case& task_;
    std::vector<uint64_t> values_;
    std::deque<GuardedCopy> copies_;
    std::vector<Bytes*> results_;  // For each copy.
};

constexpr std::string_view kFitTheSpec = "Mend it, or the shapes and values that spec.yaml gives it.";

std::string objection_to(const std::string& library, const Case& task, const Contents& initial, const Contents& actual,
                         const Contents& expected) {
    SerialCaller caller(library, task);
    for (size_t index = 0; index < task.arguments.size(); ++index) {
        const Argument& argument = task.arguments[index];
        caller.add_argument(argument, argument.is_written() ? actual[index] : initial[index]);
    }
    caller.add_sizes_and(task.seed);
    for (size_t index = 0; index < task.arguments.size(); ++index) {
        const Argument& argument = task.arguments[index];
        if (!argument.checked) continue;
        caller.add_buffer("expected_" + argument.name, expected[index]);
        if (argument.is_read()) caller.add_buffer("initial_" + argument.name, initial[index]);
    }
    return printable(caller.call("check", "It has to return a message for any output, however wrong."));
}

}  // namespace

Contents Serial::start(const Case& task) const {
    Contents contents = initial_contents(task, task.seed);
    generate(task, task.seed, contents);
    return contents;
}

void Serial::generate(const Case& task, uint64_t seed, Contents& contents) const {
    if (!task.has(&Parameter::generated)) return;
    SerialCaller caller(library_, task);
    for (size_t index = 0; index < contents.size(); ++index) {
        const Argument& argument = task.arguments[index];
        caller.add_argument(argument, contents[index], argument.generated ? &contents[index] : nullptr);
    }
    caller.add_sizes_and(seed);
    caller.call("generate", kFitTheSpec);
}

void Serial::solve(const Case& task, Contents& contents) const {
    SerialCaller caller(library_, task);
    for (size_t index = 0; index < contents.size(); ++index) {
        const Argument& argument = task.arguments[index];
        caller.add_argument(argument, contents[index], argument.is_written() ? &contents[index] : nullptr);
    }
    caller.call("solve", kFitTheSpec);
}

// In this process, whose pages are already there: a forked process would also time the kernel's copying of them.
double Serial::time(const Case& task) const {
    Contents contents = start(task);
    SerialCaller caller(library_, task);
    for (size_t index = 0; index < contents.size(); ++index)
        caller.add_argument(task.arguments[index], contents[index]);
    constexpr unsigned kMostSeconds = 600;
    ::alarm(kMostSeconds);
    const std::clock_t begun = std::clock();
    if (caller.enter("solve").starts_with(kFault)) throw CourseError("serial.cpp failed with " + task.name);
    return 1e6 * static_cast<double>(std::clock() - begun) / CLOCKS_PER_SEC;
}

std::optional<Mismatch> Serial::check(const Case& task, const Contents& initial, const Contents& actual,
                                      const Contents& expected) const {
    const std::string objection = objection_to(library_, task, initial, actual, expected);
    if (objection.empty()) return std::nullopt;
    if (const std::string own = objection_to(library_, task, initial, expected, expected); !own.empty()) {
        throw CourseError(fmt::format(
            "the exercise is at fault: with {}, `check` in serial.cpp rejects the answer of {}: {}\nMend one of the "
            "two. For a right answer, `check` returns \"\".",
            task.name, task.large ? "the reference kernel" : "its own `solve`", own));
    }
    std::optional<Mismatch> found;
    for (size_t index = 0; index < task.arguments.size(); ++index) {
        const Argument& argument = task.arguments[index];
        if (!argument.checked) continue;
        if (argument.poisoned && is_all_poison(actual[index]) && !is_all_poison(expected[index]))
            return compare(argument, actual[index], expected[index]);
        if (!found) found = {.argument = argument.name, .wrong = {.count = 1}, .objection = objection};
    }
    return found;
}

}  // namespace cugrade
