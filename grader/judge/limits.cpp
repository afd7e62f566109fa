#include "grader/judge/limits.hpp"

#include <fmt/core.h>

#include <cmath>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

double ratio(uint64_t part, uint64_t whole, double if_none) {
    return whole == 0 ? if_none : static_cast<double>(part) / static_cast<double>(whole);
}

struct MeasureInfo {
    const char* sentence;  // Around the value.
    uint64_t LaunchLog::*logged = nullptr;
    uint64_t Counts::*counted = nullptr;
    double (*derived)(const Counts&) = nullptr;
    uint64_t (*waste)(const Counts&) = nullptr;  // A line's part in a derived value.
};

// In the order of Measure.
constexpr MeasureInfo kMeasureInfos[] = {
    {"Kernels launched: {}", &LaunchLog::count},
    {"Blocks in the largest launch: {}", &LaunchLog::max_blocks},
    {"Threads in the largest launch: {}", &LaunchLog::max_threads},
    {"Threads in the largest block: {}", &LaunchLog::max_block_size},
    {.sentence = "On average, {} of a warp's 32 lanes are at work",
     .derived = [](const Counts& counts) { return ratio(counts.active_lanes, counts.instructions, 32); },
     .waste = [](const Counts& counts) { return 32 * counts.instructions - counts.active_lanes; }},
    {.sentence = "Global loads and stores touch {} times as many 32-byte sectors as their data needs",
     .derived =
         [](const Counts& counts) {
             return ratio(counts.load_sectors + counts.store_sectors, counts.ideal_sectors, 1);
         },
     .waste = [](const Counts& counts) { return counts.load_sectors + counts.store_sectors - counts.ideal_sectors; }},
    {.sentence = "Bank conflicts make shared memory take {} times as many passes as it needs",
     .derived =
         [](const Counts& counts) {
             return 1 +
                    ratio(counts.shared_load_conflicts + counts.shared_store_conflicts, counts.ideal_shared_passes, 0);
         },
     .waste = [](const Counts& counts) { return counts.shared_load_conflicts + counts.shared_store_conflicts; }},
    {.sentence = "The kernels make {} atomic updates to global memory", .counted = &Counts::global_atomics},
    {.sentence = "{} atomic updates queue on one address", .counted = &Counts::contended_atomics},
    {.sentence = "The kernels load {} bytes from global memory", .counted = &Counts::global_load_bytes},
    {.sentence = "The kernels load {} bytes from shared memory", .counted = &Counts::shared_load_bytes},
    {.sentence = "The kernels load {} bytes from constant memory", .counted = &Counts::constant_load_bytes},
    {.sentence = "The kernels make {} texture fetches", .counted = &Counts::texture_fetches},
    {.sentence = "The kernels move {} bytes through local memory", .counted = &Counts::local_bytes},
};
static_assert(std::size(kMeasureInfos) == static_cast<size_t>(Measure::LocalBytes) + 1);

double value_of(const MeasureInfo& info, const Limit& limit, const Record& record) {
    if (info.logged != nullptr) return static_cast<double>(record.launches.*info.logged);
    if (!limit.of.empty()) {
        const auto found = record.counters.bytes_loaded_from.find(limit.of);
        return found == record.counters.bytes_loaded_from.end() ? 0 : static_cast<double>(found->second);
    }
    const Counts total = record.counters.total();
    return info.derived != nullptr ? info.derived(total) : static_cast<double>(total.*info.counted);
}

SourceLine worst_line(const MeasureInfo& info, const Counters& counters) {
    SourceLine worst;
    uint64_t most = 0;
    for (const LineCounts& line : counters.lines) {
        const uint64_t share = info.waste != nullptr     ? info.waste(line.counts)
                               : info.counted != nullptr ? line.counts.*info.counted
                                                         : 0;
        if (share <= most || line.where.line == 0) continue;
        most = share;
        worst = line.where;
    }
    return worst;
}

std::string amount(double value) {
    return value == std::floor(value) || value >= 1000 ? with_commas(std::llround(value))
                                                       : fmt::format("{:.3g}", value);
}

}  // namespace

std::optional<Finding> check_limit(const Limit& limit, Kind kind, const SpecCase& task, const Record& record) {
    const MeasureInfo& info = kMeasureInfos[static_cast<size_t>(limit.measure)];
    const double value = value_of(info, limit, record);
    const double least = limit.at_least ? limit.at_least->evaluate(task.variables) : value;
    const double most = limit.at_most ? limit.at_most->evaluate(task.variables) : value;
    if (value >= least && value <= most) return std::nullopt;
    std::string message = fmt::format(fmt::runtime(info.sentence), amount(value));
    if (!limit.of.empty()) message += " through " + limit.of;
    message += value < least ? fmt::format("; it should be at least {}.", amount(least))
                             : fmt::format("; the limit is {}.", amount(most));
    if (!limit.says.empty()) message = limit.says + "\n" + message;
    if (record.launches.first.size() == 1)
        message += fmt::format("\nThe launch was {}.", record.launches.first[0].text());
    const bool has_culprit = value > most || info.waste != nullptr;
    return Finding{.kind = kind,
                   .message = message,
                   .where = has_culprit ? worst_line(info, record.counters) : SourceLine{},
                   .hint = limit.hint,
                   .case_name = task.run.name};
}

}  // namespace cugrade
