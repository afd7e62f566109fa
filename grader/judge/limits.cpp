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
    {.sentence = "The kernels store {} bytes to global memory", .counted = &Counts::global_store_bytes},
    {.sentence = "The kernels load {} bytes from shared memory", .counted = &Counts::shared_load_bytes},
    {.sentence = "The kernels load {} bytes from constant memory", .counted = &Counts::constant_load_bytes},
    {.sentence = "The kernels make {} texture fetches", .counted = &Counts::texture_fetches},
    {.sentence = "The kernels move {} bytes through local memory", .counted = &Counts::local_bytes},
};
static_assert(std::size(kMeasureInfos) == static_cast<size_t>(Measure::LocalBytes) + 1);

const MeasureInfo& measure_info(Measure measure) { return kMeasureInfos[static_cast<size_t>(measure)]; }

// The launch that sets the measure. Of many launches, the last that was logged is most likely in the loop.
const Launch* launch_to_blame(Measure measure, const LaunchLog& log) {
    const auto size = [&](const Launch& launch) {
        return (measure == Measure::BlockSize ? 1 : static_cast<double>(volume(launch.grid))) *
               (measure == Measure::Blocks ? 1 : static_cast<double>(volume(launch.block)));
    };
    if (measure == Measure::Launches) return log.first.empty() ? nullptr : &log.first.back();
    const Launch* largest = nullptr;
    for (const std::vector<Launch>* launches : {&log.first, &log.largest}) {
        for (const Launch& launch : *launches) {
            if (launch.ran && (largest == nullptr || size(launch) > size(*largest))) largest = &launch;
        }
    }
    return largest;
}

std::string amount(double value) {
    return value == std::floor(value) || value >= 1000 ? with_commas(std::llround(value))
                                                       : fmt::format("{:.3g}", value);
}

std::string missed_bound(Kind kind, double value, std::optional<double> least, std::optional<double> most) {
    const bool is_rule = kind == Kind::BrokenRule;
    if (is_rule && least == most) return "the rule asks for exactly " + amount(*most);
    if (least && value < *least)
        return (is_rule ? "the rule asks for at least " : "it should be at least ") + amount(*least);
    if (is_rule && most == 0) return "the rule allows none";
    return (is_rule ? "the rule allows at most " : "the limit is ") + amount(most.value_or(0));
}

}  // namespace

double measured_value(const Limit& limit, const Record& record) {
    const MeasureInfo& info = measure_info(limit.measure);
    if (info.logged != nullptr) return static_cast<double>(record.launches.*info.logged);
    if (!limit.of.empty()) {
        const auto found = record.counters.bytes_loaded_from.find(limit.of);
        return found == record.counters.bytes_loaded_from.end() ? 0 : static_cast<double>(found->second);
    }
    const Counts total = record.counters.total();
    return info.derived != nullptr ? info.derived(total) : static_cast<double>(total.*info.counted);
}

bool is_average(Measure measure) { return measure_info(measure).derived != nullptr; }

double average_of(Measure measure, const Counts& counts) { return measure_info(measure).derived(counts); }

SourceLine line_to_blame(Measure measure, const Counters& counters) {
    const MeasureInfo& info = measure_info(measure);
    SourceLine worst;
    uint64_t most = 0;
    for (const LineCounts& line : counters.lines) {
        const uint64_t share = info.waste != nullptr ? info.waste(line.counts) : line.counts.*info.counted;
        if (share <= most || line.where.line == 0) continue;
        most = share;
        worst = line.where;
    }
    return worst;
}

std::optional<Finding> check_limit(const Limit& limit, Kind kind, const SpecCase& task, const Record& record) {
    const double value = measured_value(limit, record);
    const auto evaluated = [&](const std::optional<Expression>& bound) {
        return bound ? std::optional(bound->evaluate(task.variables)) : std::nullopt;
    };
    const std::optional<double> least = evaluated(limit.at_least);
    const std::optional<double> most = evaluated(limit.at_most);
    const bool is_too_much = value > most.value_or(value);
    if (value >= least.value_or(value) && !is_too_much) return std::nullopt;

    const bool is_rule = kind == Kind::BrokenRule;
    Finding finding{.kind = kind, .hint = limit.hint, .case_name = task.run.name};
    if (!limit.says.empty()) finding.message = (is_rule ? "Rule: " : "") + limit.says + "\n";
    finding.message += fmt::format(fmt::runtime(measure_info(limit.measure).sentence), amount(value));
    if (!limit.of.empty()) finding.message += " through " + limit.of;
    finding.message += fmt::format("; {}.", missed_bound(kind, value, least, most));

    const LaunchLog& log = record.launches;
    const Launch* launch = log.first.size() == 1 && !is_rule ? log.first.data() : nullptr;
    if (!needs_simulator(limit.measure)) {
        launch = launch_to_blame(limit.measure, log);
        if (launch != nullptr && is_rule) finding.where = launch->where;
    } else if (record.counters.main_loader.contains(limit.of)) {
        finding.where = record.counters.main_loader.at(limit.of);
    } else if (is_too_much || is_average(limit.measure)) {
        finding.where = line_to_blame(limit.measure, record.counters);
    }
    if (launch != nullptr) finding.message += fmt::format("\nThe launch was {}.", launch->text());
    return finding;
}

}  // namespace cugrade
