// Calls your `solve` on one case, through NVIDIA's own CUDA runtime, and compares the result with serial.cpp's.
// `cugrade debug` builds this on the user's machine, with cases.inc written for the exercise.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>

#include "harness/plan/case.hpp"
#include "harness/plan/serial_calls.hpp"

extern "C" void cugrade_call_solve(void** arguments);

namespace cugrade {
namespace {

using Buffer = std::vector<unsigned char>;
using Buffers = std::vector<Buffer>;  // By argument; a scalar's is empty.

constexpr int kDiffers = 1;
constexpr int kCannotRun = 2;

// The first is the one to run unless another is named.
std::vector<Case> all_cases() {
    return {
#include "cases.inc"
    };
}

[[noreturn]] void leave(int status, const std::string& message) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s\n", message.c_str());
    std::exit(status);
}

void require(cudaError_t error, int status, const std::string& what) {
    if (error != cudaSuccess) leave(status, what + ": " + cudaGetErrorString(error) + ".");
}

std::string beside_program(const std::string& name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

Buffer starting_bytes(const Argument& argument, uint64_t key) {
    Buffer bytes(argument.is_buffer() ? argument.bytes() : 0);
    if (argument.poisoned) {
        for (size_t place = 0; place < bytes.size(); ++place) bytes[place] = poison_byte(place);
    } else if (!argument.file.empty()) {
        std::ifstream file(beside_program(argument.file), std::ios::binary);
        if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())))
            leave(kCannotRun, "Cannot read " + beside_program(argument.file) + ". Run `cugrade debug` again.");
    } else {
        with_type(argument.type, [&](auto zero) {
            auto* const elements = reinterpret_cast<decltype(zero)*>(bytes.data());
            for (size_t index = 0; index < bytes.size() / sizeof zero; ++index)
                elements[index] = generate<decltype(zero)>(argument.values, key, index);
        });
    }
    return bytes;
}

uint64_t address_of(const void* data) { return reinterpret_cast<uint64_t>(data); }

std::vector<uint64_t> values_of(const Case& task, const Buffers& buffers) {
    std::vector<uint64_t> values;
    for (const Argument& argument : task.arguments)
        values.push_back(argument.is_buffer() ? address_of(buffers[values.size()].data()) : argument.scalar_bits);
    return values;
}

std::vector<void*> pointers_to(std::vector<uint64_t>& values) {
    std::vector<void*> pointers;
    for (uint64_t& value : values) pointers.push_back(&value);
    return pointers;
}

// Returns the function's text. serial_calls.hpp has the order of the values.
std::string call_serial(const std::string& function, const Case& task, const Buffers& buffers,
                        const std::vector<uint64_t>& extras = {}) {
    void* const library = dlopen(beside_program("serial.so").c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const entry = library != nullptr ? dlsym(library, (kSerialCallPrefix + function).c_str()) : nullptr;
    if (entry == nullptr) leave(kCannotRun, std::string(dlerror()) + ". Run `cugrade debug` again.");
    std::vector<uint64_t> values = values_of(task, buffers);
    values.insert(values.end(), task.sizes.begin(), task.sizes.end());
    values.push_back(task.seed);
    values.insert(values.end(), extras.begin(), extras.end());
    bool threw = false;
    const char* text = reinterpret_cast<SerialCall>(entry)(pointers_to(values).data(), &threw);
    if (threw) leave(kCannotRun, "`" + function + "` in serial.cpp threw an exception: " + text);
    return text != nullptr ? text : "";
}

// Each buffer is an allocation of its own, so that compute-sanitizer sees an overrun.
Buffers run_solve(const Case& task, Buffers buffers) {
    std::vector<uint64_t> values = values_of(task, buffers);
    std::vector<void*> on_device(buffers.size());
    for (size_t index = 0; index < buffers.size() && !CUGRADE_HOST_POINTERS; ++index) {
        const Buffer& bytes = buffers[index];
        if (bytes.empty()) continue;
        const std::string trouble = "Cannot put " + task.arguments[index].name + " on the GPU";
        require(cudaMalloc(&on_device[index], bytes.size()), kCannotRun, trouble);
        require(cudaMemcpy(on_device[index], bytes.data(), bytes.size(), cudaMemcpyHostToDevice), kCannotRun, trouble);
        values[index] = address_of(on_device[index]);
    }
    // The copies may still be on their way, and not every stream waits for them.
    require(cudaDeviceSynchronize(), kCannotRun, "The GPU does not work");
    cugrade_call_solve(pointers_to(values).data());
    require(cudaDeviceSynchronize(), kDiffers, "A kernel failed");
    require(cudaGetLastError(), kDiffers, "A launch or CUDA call in solve failed");
    for (size_t index = 0; index < buffers.size(); ++index) {
        if (on_device[index] == nullptr) continue;
        require(cudaMemcpy(buffers[index].data(), on_device[index], buffers[index].size(), cudaMemcpyDeviceToHost),
                kDiffers, "Cannot fetch " + task.arguments[index].name);
        cudaFree(on_device[index]);
    }
    return buffers;
}

// "c[2][5]"
std::string element_name(const Argument& argument, uint64_t index) {
    std::string subscripts;
    for (auto extent = argument.shape.rbegin(); extent != argument.shape.rend(); index /= *extent++)
        subscripts.insert(0, "[" + std::to_string(index % *extent) + "]");
    return argument.name + subscripts;
}

template <class T>
std::string number_text(T value) {
    if (std::numeric_limits<T>::is_integer) return std::to_string(value);
    char text[32];
    std::snprintf(text, sizeof text, "%.*g", std::numeric_limits<T>::max_digits10, static_cast<double>(value));
    return text;
}

// Says how they differ, and returns whether they agree.
template <class T>
bool compare(const Argument& argument, const Buffer& actual, const Buffer& expected) {
    constexpr uint64_t kShown = 8;
    const auto* const found = reinterpret_cast<const T*>(actual.data());
    const auto* const wanted = reinterpret_cast<const T*>(expected.data());
    const Tolerance tolerance = argument.is_written() ? argument.tolerance : Tolerance{};
    const uint64_t count = argument.elements();
    uint64_t wrong = 0;
    for (uint64_t index = 0; index < count; ++index) {
        if (agrees(found[index], wanted[index], tolerance) || ++wrong > kShown) continue;
        bool is_unwritten = argument.poisoned;
        for (uint64_t place = index * sizeof(T); place < (index + 1) * sizeof(T); ++place)
            is_unwritten = is_unwritten && actual[place] == poison_byte(place);
        std::printf("  %s %s, and should be %s\n", element_name(argument, index).c_str(),
                    is_unwritten ? "was never written" : ("is " + number_text(found[index])).c_str(),
                    number_text(wanted[index]).c_str());
    }
    if (wrong == 0) return true;
    std::printf(argument.is_written() ? "%s differs from serial.cpp's in %s of %s elements.\n"
                                      : "%s is an input, but was changed in %s of %s elements.\n",
                argument.name.c_str(), std::to_string(wrong).c_str(), std::to_string(count).c_str());
    return false;
}

bool is_right(const Case& task, const Buffers& initial, const Buffers& actual) {
    if (task.large) std::puts("Working out serial.cpp's result, which can take minutes. --no-compare skips it.");
    Buffers expected = initial;
    call_serial("solve", task, expected);
    bool agree = true;
    std::vector<uint64_t> for_checker;
    for (size_t index = 0; index < task.arguments.size(); ++index) {
        const Argument& argument = task.arguments[index];
        if (argument.checked) {
            for_checker.push_back(address_of(expected[index].data()));
            if (argument.is_read()) for_checker.push_back(address_of(initial[index].data()));
        } else if (argument.is_buffer()) {
            const Buffer& wanted = argument.is_written() ? expected[index] : initial[index];
            const auto as_type = [&](auto zero) { return compare<decltype(zero)>(argument, actual[index], wanted); };
            agree = with_type(argument.type, as_type) && agree;
        }
    }
    // The checker trusts all that it does not judge.
    if (!agree || for_checker.empty()) return agree;
    const std::string objection = call_serial("check", task, actual, for_checker);
    if (!objection.empty()) std::printf("serial.cpp's checker objects: %s\n", objection.c_str());
    return objection.empty();
}

int run(const std::vector<std::string>& words) {
    const std::vector<Case> cases = all_cases();
    auto task = cases.begin();
    bool compares = true;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--no-compare") {
            compares = false;
        } else if (*word == "--case" && ++word != words.end()) {
            task = std::find_if(cases.begin(), cases.end(), [&](const Case& one) { return one.name == *word; });
        } else {
            task = cases.end();
        }
        if (task != cases.end()) continue;
        std::string usage = "The options are --no-compare, and one of:";
        for (const Case& one : cases) usage += "\n  --case '" + one.name + "'";
        leave(kCannotRun, usage);
    }
    int gpus = 0;
    require(cudaGetDeviceCount(&gpus), kCannotRun, "This program needs an NVIDIA GPU and its driver, but CUDA says");
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    std::printf("Calling solve with %s.\n", task->name.c_str());

    Buffers initial;
    for (const Argument& argument : task->arguments)
        initial.push_back(starting_bytes(argument, random_bits(task->seed, initial.size())));
    if (task->has(&Parameter::generated)) call_serial("generate", *task, initial);
    const Buffers actual = run_solve(*task, initial);
    if (!compares) return 0;
    if (!is_right(*task, initial, actual)) return kDiffers;
    std::puts("The result agrees with serial.cpp's. A race or an overrun can still hide behind a right result.");
    return 0;
}

}  // namespace
}  // namespace cugrade

int main(int count, char** words) {
    try {
        return cugrade::run({words + 1, words + count});
    } catch (const std::bad_alloc&) {
        cugrade::leave(cugrade::kCannotRun, "This machine has too little memory for that case.");
    }
}
