// The simulator alone, on PTX that nvcc wrote earlier, against what a GPU did with the same kernels.
#include <cxxabi.h>
#include <fmt/core.h>

#include <bit>

#include "harness/base/hash.hpp"
#include "harness/sim/execute/simulator.hpp"
#include "tests/recorded/counters/patterns.hpp"
#include "tests/recorded/device/maths_inputs.hpp"
#include "tests/recorded/recording.hpp"

namespace cugrade {
namespace {

std::string stored_ptx(const std::string& name) { return read_file(recorded_folder() / "stored" / (name + ".ptx")); }

// "gather<float>", from its symbol.
std::string kernel_name(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    REQUIRE(text != nullptr);
    return replace_all(before(text.get(), "("), "void ", "");
}

struct Extent {
    Extent(uint32_t x, uint32_t y = 1) : size{x, y, 1} {}
    Dim3 size;
};

class StoredModule {
public:
    explicit StoredModule(const std::string& name) {
        const ptx::Module code = ptx::parse(stored_ptx(name));
        for (const ptx::Function& function : code.functions) {
            if (function.is_kernel) symbols_[kernel_name(function.name)] = function.name;
        }
        module_ = device_->load({}, code);
    }

    template <class T>
    const Allocation& upload(const std::vector<T>& values) {
        const Allocation* buffer = device_->place({.bytes = values.size() * sizeof(T), .owner = Owner::Harness});
        REQUIRE((buffer != nullptr && device_->attach(*buffer)));
        device_->write(*buffer, std::as_bytes(std::span(values)));
        return *buffer;
    }

    template <class T>
    std::vector<T> download(const Allocation& buffer) {
        std::vector<T> values(buffer.bytes / sizeof(T));
        device_->read(buffer, std::as_writable_bytes(std::span(values)));
        return values;
    }

    template <class... Arguments>
    Counts launch(const std::string& name, Extent grid, Extent block, Arguments... arguments) {
        INFO(name);
        Kernel kernel{.module = module_, .name = name};
        REQUIRE(device_->find_kernel(symbols_.at(name), kernel));
        std::string bytes;
        (bytes.append(reinterpret_cast<const char*>(&arguments), sizeof arguments), ...);
        const Work work = LaunchCommand{&kernel, grid.size, block.size, 0, bytes};
        device_->begin_call(TimeBudget::Normal);
        const Outcome outcome = device_->run({&work, 1});
        REQUIRE((outcome.status == Status::Success && !outcome.gave_up));
        return device_->take_observations().counters.total();
    }

private:
    std::unique_ptr<Device> device_ = sim::make_simulator(Simulation::Whole);
    std::map<std::string, std::string> symbols_;  // By the kernel's name.
    ModuleId module_ = 0;
};

TEST_CASE("the stored PTX is that of the present sources") {
    for (const char* name : {"counters", "maths"}) {
        size_t sources = 0;
        for (const std::string& line : lines_of(stored_ptx(name))) {
            if (!line.starts_with("// source ")) break;
            const fs::path source = after(line, "  ");
            CHECK_MESSAGE(contains(line, sha256_of_file(recorded_folder() / source)), source.string(),
                          " has changed: run tests/recorded/stored/store.sh");
            ++sources;
        }
        CHECK(sources > 1);
    }
}

// The launches of counters/counters.cu.
class CountedLaunches {
public:
    template <class... Integers>
    void textbook(const std::string& name, std::string_view kernel_in_brackets, Extent grid, Extent block,
                  Integers... integers) {
        const std::string kernel(kernel_in_brackets.substr(1, kernel_in_brackets.size() - 2));
        counts[name] = module_.launch(kernel, grid, block, input_, output_, integers...);
    }

    void follow(const Patterns& patterns) {
        counts[patterns.name] =
            module_.launch("follow<" + patterns.type + ">", 1, 32, module_.upload(patterns.slots).address,
                           static_cast<int>(patterns.slots.size() / 32), output_);
    }

    std::map<std::string, Counts> counts;

private:
    StoredModule module_{"counters"};
    uint64_t input_ = module_.upload(std::vector<char>(1 << 18)).address;
    uint64_t output_ = module_.upload(std::vector<char>(1 << 18)).address;
};

TEST_CASE("requests, sectors and bank conflicts equal Nsight Compute's") {
    CountedLaunches launches;
#define LAUNCH(name, kernel, ...) launches.textbook(name, #kernel, __VA_ARGS__)
#include "tests/recorded/counters/launches.inc"
#undef LAUNCH
    for (const Patterns& patterns : all_patterns()) launches.follow(patterns);

    auto recorded = recorded_counts();
    // ptxas joins four loads into one. Apart, each of 72 warps makes 48 loads that conflict 8 ways.
    recorded.at("tiled-matmul-flipped").at("shared_load_conflicts") = uint64_t{72} * 48 * 7;
    REQUIRE(launches.counts.size() == recorded.size());
    for (const auto& launch : recorded) {
        NamedCounts simulated;
        for (const auto& [counter, field] : kCountFields) simulated[counter] = launches.counts.at(launch.first).*field;
        for (const auto& count : launch.second)
            CHECK_MESSAGE(simulated.at(count.first) == count.second, launch.first, ": ", count.first);
    }
}

// One function's results, as device/maths.cu prints them.
template <class Real, class Bits>
std::string maths_results(StoredModule& module, const std::string& function, const std::string& type) {
    const Allocation& in = module.upload(std::vector<Real>(kInputs.begin(), kInputs.end()));
    const Allocation& out = module.upload(std::vector<Real>(kInputs.size()));
    module.launch(fmt::format("evaluate<Call_{}, {}>", function, type), 1, kInputs.size(), in.address, out.address);
    std::string text;
    for (const Real value : module.download<Real>(out))
        text += std::isnan(value) ? " nan" : fmt::format(" {:x}", std::bit_cast<Bits>(value));
    return text;
}

TEST_CASE("the maths library comes within one unit in the last place of the GPU's results") {
    StoredModule module("maths");
    const Lines recorded = recording("maths");
    Lines simulated;
    // Each function has a line for float, then one for double. Both start with a name and a tolerance.
    for (size_t line = 1; line < recorded.size(); line += 2) {
        const std::vector<std::string> words = split(recorded[line], ' ');
        simulated.push_back(words[0] + "f " + words[1] + maths_results<float, uint32_t>(module, words[0], "float"));
        simulated.push_back(words[0] + " " + words[1] + maths_results<double, uint64_t>(module, words[0], "double"));
    }
    check_maths(simulated);
}

}  // namespace
}  // namespace cugrade
