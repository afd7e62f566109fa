#include "grader/judge/reorder.hpp"

#include <fmt/core.h>

#include "grader/judge/debug_rerun.hpp"
#include "grader/judge/explain.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// In instructions of a warp. The first takes a few hundredths of a second, and the second a few seconds.
constexpr uint64_t kCheapToRepeat = 300'000;
constexpr uint64_t kWorthRepeating = 20'000'000;

bool has_wrong_output(const Record& record) { return !std::ranges::all_of(record.mismatches, &Mismatch::is_input); }

bool ended_well(const JudgeContext& context, const Record& record) {
    const auto spoils = [](const Finding& finding) { return costs(finding, Cost::Case) || is_not_judged(finding); };
    return (context.is_program ? record.exit_status == 0 : record.returned && !has_wrong_output(record)) &&
           std::ranges::none_of(record.findings, spoils);
}

// The two cases that show the most for their cost: the smallest with two blocks, and a cheap one with many.
std::vector<size_t> places_to_repeat(const JudgeContext& context, const std::vector<Record>& records) {
    const auto effort = [&](size_t place) { return records[place].counters.total().instructions; };
    const auto extent = [&](size_t place) {
        return std::pair(records[place].counters.communication.blocks, effort(place));
    };
    std::optional<size_t> smallest;
    std::optional<size_t> widest;
    for (size_t place = 0; place < records.size(); ++place) {
        const uint64_t blocks = extent(place).first;
        if (blocks == 0 || effort(place) > kWorthRepeating || !ended_well(context, records[place])) continue;
        if ((blocks > 1 || context.is_program) && (!smallest || effort(place) < effort(*smallest))) smallest = place;
        if (effort(place) <= kCheapToRepeat && (!widest || extent(place) > extent(*widest))) widest = place;
    }
    // Code that went wrong elsewhere may carry something over from one call to the next, so it gets only one call.
    const bool may_share_worker =
        std::ranges::all_of(records, [&](const Record& record) { return ended_well(context, record); });
    std::vector<size_t> places;
    if (smallest && (!widest || (may_share_worker && smallest != widest))) places.push_back(*smallest);
    if (widest) places.push_back(*widest);
    return places;
}

// Running out of time proves nothing: blocks that wait for earlier ones wait much longer in another order.
bool is_new_fault(const Finding& found, const Record& in_order) {
    const bool shows_fault = has_trait(found.kind, kAtKernelLine) || found.kind == Kind::Crash;
    return shows_fault && is_error(found) && !found.may_be_chance && !found.needs_confirming &&
           !is_race_within_library(found) && !has_error(in_order.findings, found.kind);
}

// What was wrong with the result, if anything. A whole program is its own judge.
std::string wrong_result(const JudgeContext& context, const Case& task, const Record& again) {
    if (std::ranges::any_of(again.findings, [](const Finding& found) { return has_trait(found.kind, kRanOut); }))
        return "";
    if (context.is_program)
        return again.exit_status == 0 ? "" : fmt::format("the program left with status {}.", again.exit_status);
    for (const Finding& found : explain(task, {.mismatches = again.mismatches, .launches = again.launches})) {
        if (has_trait(found.kind, kBadOutput)) return found.message;
    }
    return "";
}

std::string order_in_words(Purpose order) {
    return order == Purpose::Backwards ? "run from last to first" : "take turns";
}

Finding order_finding(const Communication& seen, Purpose order, const std::string& wrong) {
    const bool is_of_blocks = !seen.in_global.empty() && seen.blocks > 1;
    const std::vector<SourceLine>& lines = seen.in_global.empty() ? seen.in_shared : seen.in_global;
    const char* const parts = is_of_blocks ? "blocks" : "warps";
    std::vector<std::string> numbers;
    numbers.reserve(lines.size());
    for (const SourceLine& line : lines) numbers.push_back(std::to_string(line.line));
    return {.kind = Kind::DataRace,
            .message = fmt::format(
                "A GPU runs {0} in any order. The result was right when they ran from first to last. "
                "When they {1}, it is wrong: {2}\nThe {0} affect each other at {3} {4}.",
                parts, order_in_words(order), wrong, lines.size() == 1 ? "line" : "lines", join(numbers, ", ")),
            .where = lines.front(),
            .related = lines.back(),
            .title = fmt::format("the result depends on the order of the {}", parts),
            .hint = fmt::format("an atomic makes threads take turns, but does not say whose turn is first. What if "
                                "the {} get here in another order?",
                                parts)};
}

}  // namespace

bool shows_communication(const Run& simulated) {
    return std::ranges::any_of(simulated.records,
                               [](const Record& record) { return record.counters.communication.blocks > 0; });
}

Request reorder_of(const JudgeContext& context, const Run& simulated, const std::vector<Record>& records,
                   Purpose order) {
    Request request{simulated.request.subject, order};
    // Another order could only add a second data race, which costs nothing more.
    if (std::ranges::any_of(records, [](const Record& record) { return has_error(record.findings, Kind::DataRace); }))
        return request;
    for (const size_t place : places_to_repeat(context, records))
        request.cases.push_back(simulated.request.cases[place]);
    return request;
}

void add_order_finding(const JudgeContext& context, const Run& simulated, const Run& reordered,
                       std::vector<Record>& records) {
    const Purpose order = reordered.request.purpose;
    for (size_t turn = 0; turn < reordered.records.size(); ++turn) {
        const size_t index = reordered.request.cases[turn];
        const std::vector<size_t>& cases = simulated.request.cases;
        Record& record = records.at(std::ranges::find(cases, index) - cases.begin());
        const Record& again = reordered.records[turn];
        const auto fault =
            std::ranges::find_if(again.findings, [&](const Finding& found) { return is_new_fault(found, record); });
        const std::string wrong = wrong_result(context, context.cases[index].run, again);
        if (wrong.empty() && fault == again.findings.end()) continue;
        Finding finding = order_finding(record.counters.communication, order, wrong.empty() ? fault->message : wrong);
        // A race that only this order shows has its own two lines.
        if (fault != again.findings.end() && fault->kind == Kind::DataRace) {
            finding.where = fault->where;
            finding.related = fault->related;
        }
        // It takes the place of a warning about the same line.
        for (const Finding& warning : record.findings) {
            if (warning.kind == Kind::DataRace && warning.where == finding.where) finding.cause_key = warning.cause_key;
        }
        record.findings.push_back(std::move(finding));
        return;
    }
}

}  // namespace cugrade
