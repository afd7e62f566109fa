#include "grader/judge/bounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// In the order of Bound.
constexpr BoundInfo kBoundInfos[] = {
    {"dram", "the bandwidth of global memory",
     "only moving fewer bytes can help. Does a second kernel read what the first one wrote?"},
    {"l2", "traffic to the L2 cache",
     "neighbouring threads should touch neighbouring elements, and each result should be stored only once."},
    {"l1", "how fast loads are served",
     "the same values are loaded many times. Keep them in registers or in shared memory."},
    {"shared", "how fast shared memory is served",
     "avoid bank conflicts, and use each value from shared memory for several results."},
    {"issue", "the number of instructions",
     "each thread spends many instructions on little work. Give it several elements, and keep all lanes at work."},
    {"float", "float arithmetic", "only doing less arithmetic can help. Is anything computed twice?"},
    {"double", "double arithmetic", "a number such as 0.5 is a double, and makes the calculation double. Write 0.5f."},
    {"integer", "integer arithmetic and comparisons",
     "work out indices and conditions once, outside the loop. Use 32-bit integers where they are large enough."},
    {"special", "divisions, conversions and maths functions",
     "these are several times slower than an addition. Move them out of the loop, or do fewer of them."},
    {"atomics", "atomics on the same place",
     "atomics on one place take turns. Let each block do more of the work before it takes its turn."},
    {"latency", "waiting for results",
     "a thread waits for one result before it asks for the next. Let it load several elements before it uses them."},
    {"block-starts", "how fast blocks start",
     "the grid has very many blocks, each with little work. Make the blocks larger, or give each thread more to do."},
    {"launches", "the time that launches take", "each launch takes a few microseconds. Do the work in fewer launches."},
    {"copies", "copies and fills", "keep the data on the GPU, and copy only what is needed."},
};
static_assert(std::size(kBoundInfos) == ByBound().values.size());

// With few warps, nothing else can run while one waits.
constexpr double kLowOccupancy = 0.5;

// In the order of OccupancyLimit.
constexpr std::string_view kOccupancyAdvice[] = {
    "the blocks are so large that few of them fit a multiprocessor. Try blocks of 256 threads.",
    "the blocks are so small that a multiprocessor holds few threads. Try blocks of 256 threads.",
    "each thread needs so many registers that a multiprocessor holds few threads. Keep fewer values at one time.",
    "each block needs so much shared memory that a multiprocessor holds few threads. Use less for each thread.",
    "the grid has too few threads to keep the GPU busy while some wait. Share the work among many more threads.",
};

double two_digits(double value) {
    const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
    return value > 0 ? std::round(value / unit) * unit : 0;
}

}  // namespace

const BoundInfo& info_of(Bound bound) { return kBoundInfos[static_cast<size_t>(bound)]; }

SourceLine line_to_blame(const Estimate& estimate, Bound bound) {
    const auto share = [&](const LineEstimate& line) { return line.where.line != 0 ? line.share_us[bound] : 0; };
    const auto worst = std::ranges::max_element(estimate.lines, {}, share);
    return worst != estimate.lines.end() && share(*worst) > 0 ? worst->where : SourceLine();
}

const KernelEstimate* kernel_to_blame(const Estimate& estimate, Bound bound) {
    const auto worst = std::ranges::max_element(estimate.kernels, {},
                                                [&](const KernelEstimate& kernel) { return kernel.share_us[bound]; });
    return worst != estimate.kernels.end() ? &*worst : nullptr;
}

std::string advice_for(const Estimate& estimate) {
    const Bound bound = estimate.bound();
    const KernelEstimate* kernel = kernel_to_blame(estimate, bound);
    if (kernel != nullptr && kernel->occupancy.share < kLowOccupancy &&
        (bound == Bound::Latency || kernel->occupancy.limit == OccupancyLimit::Grid) && bound != Bound::Launches &&
        bound != Bound::Copies && bound != Bound::Dram && bound != Bound::Atomics)
        return std::string(kOccupancyAdvice[static_cast<size_t>(kernel->occupancy.limit)]);
    return std::string(info_of(bound).advice);
}

std::string rough_ratio(double ratio) {
    const double rough = two_digits(ratio);
    if (rough >= 10) return with_commas(std::llround(rough));
    return fmt::format("{:.{}f}", rough, rough < 1 ? 2 : 1);
}

std::string rough_duration(double microseconds) {
    const double rough = two_digits(microseconds);
    if (rough < 1e3) return rough_ratio(rough) + " µs";
    return rough < 1e6 ? rough_ratio(rough / 1e3) + " ms" : rough_ratio(rough / 1e6) + " s";
}

std::string with_article(const std::string& model_name) {
    // A name such as H100 is spoken letter by letter, and these letters start with a vowel.
    const bool is_spelt = model_name.size() < 2 || std::islower(static_cast<unsigned char>(model_name[1])) == 0;
    return (contains(is_spelt ? "AEFHILMNORSX" : "AEIOU", model_name.substr(0, 1)) ? "an " : "a ") + model_name;
}

}  // namespace cugrade
