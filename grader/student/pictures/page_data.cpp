#include "grader/student/pictures/page_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grader/report/html.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/speed_text.hpp"
#include "grader/student/pictures/buffer_map.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr uint64_t kMostBytesOfValues = 256 << 10;  // Of one buffer.

// Value, count, value, count...
template <class T>
ReportJson run_lengths(const std::vector<T>& values) {
    std::vector<int64_t> runs;
    for (size_t index = 0; index < values.size(); ++index) {
        if (index == 0 || values[index] != values[index - 1])
            runs.insert(runs.end(), {static_cast<int64_t>(values[index]), 0});
        ++runs.back();
    }
    return runs;
}

ReportJson line_json(const SourceLine& where) { return {{"file", printable(where.file)}, {"line", where.line}}; }

ReportJson traced_buffer_json(const TracedBuffer& buffer) {
    constexpr const char* kSpaces[] = {"global", "shared", "constant", "nowhere"};
    return {{"name", printable(buffer.name)},
            {"space", kSpaces[static_cast<size_t>(buffer.space)]},
            {"bytes", buffer.bytes},
            {"element_bytes", buffer.element_bytes},
            {"shape", buffer.shape},
            {"writers", run_lengths(buffer.has_all_writers ? buffer.last_writers : std::vector<WriterId>())}};
}

ReportJson argument_json(const BufferMap& map) {
    // By ElementType, as JavaScript names its arrays.
    constexpr const char* kTypes[] = {"Int8",   "Uint8",    "Int16",     "Uint16",  "Int32",
                                      "Uint32", "BigInt64", "BigUint64", "Float32", "Float64"};
    const Argument& argument = *map.argument;
    const Layout& layout = map.layout;
    const auto values = [&](const std::string& bytes, bool is_wanted) {
        return is_wanted && !bytes.empty() && bytes.size() <= kMostBytesOfValues ? ReportJson(base64(bytes))
                                                                                 : ReportJson();
    };
    const bool has_changed = argument.is_written() || map.count(CellMark::Wrong) > 0;
    return {{"name", printable(argument.name)},
            {"type", kTypes[static_cast<size_t>(argument.type)]},
            {"is_output", argument.is_written()},
            {"elements", argument.elements()},
            {"traced", map.traced ? ReportJson(*map.traced) : ReportJson()},
            {"is_copy", map.traced && !map.replay->trace.buffers[*map.traced].is_argument},
            {"rank", layout.rank},
            {"extents", layout.extents},
            {"channels", layout.channels},
            {"pitch", layout.pitch},
            {"marks", run_lengths(has_changed ? map.marks : std::vector<CellMark>())},
            {"pattern", recognise(map).value_or("")},
            {"initial", values(map.image->initial, !argument.poisoned)},
            {"actual", values(map.image->actual, has_changed)},
            {"expected", values(map.image->expected, argument.is_written() && !argument.checked)}};
}

// There are thousands, so each is a plain list. It ends with the steps from one active lane's offset to the next's.
ReportJson request_json(const TracedRequest& request) {
    std::vector<int64_t> steps;
    uint64_t previous = 0;
    for (size_t lane = 0; lane < request.offsets.size(); ++lane) {
        const auto offset = static_cast<uint64_t>(request.offsets[lane]);
        if ((request.lanes >> lane & 1) != 0)
            steps.push_back(static_cast<int64_t>(offset - std::exchange(previous, offset)));
    }
    return ReportJson::array({request.launch, request.block, request.warp, request.line, request.buffer, request.verb,
                              request.bytes, request.barriers, request.lanes, request.invalid_lanes, request.cost,
                              request.ideal_cost, request.lanes_per_pass, request.is_fetch ? 1 : 0,
                              run_lengths(steps)});
}

// Only the races that the verdict has too, since unoptimised code may have cleared one. A harmless one is left out
// where the same lines do worse.
ReportJson races_json(const RunTrace& trace, const std::vector<Finding>& findings) {
    ReportJson races = ReportJson::array();
    std::set<const TracedRace*> shown;
    for (const Finding& finding : findings) {
        const TracedRace* race = nullptr;
        for (const TracedRace& seen : trace.races) {
            const auto lines = std::tie(trace.lines.at(seen.later.line), trace.lines.at(seen.earlier.line));
            const bool is_meant =
                lines == std::tie(finding.where, finding.related) || lines == std::tie(finding.related, finding.where);
            if (is_meant && (race == nullptr || race->is_harmless)) race = &seen;
        }
        if (finding.kind != Kind::DataRace || race == nullptr || !shown.insert(race).second) continue;
        ReportJson sides;
        for (const RaceSide& side : {race->later, race->earlier})
            sides.push_back({{"block", side.block}, {"thread", side.thread}, {"line", side.line}, {"verb", side.verb}});
        races.push_back({{"launch", race->launch},
                         {"buffer", race->buffer},
                         {"offset", race->offset},
                         {"is_harmless", race->is_harmless},
                         {"sides", sides}});
    }
    return races;
}

ReportJson launches_json(const Replay& replay) {
    ReportJson launches = ReportJson::array();
    const std::vector<Launch>& log = replay.record.launches.first;
    for (const TracedLaunch& launch : replay.trace.launches) {
        const bool is_logged = static_cast<size_t>(launch.logged) < log.size();
        const Launch named{is_logged ? log[launch.logged].kernel : "kernel", launch.grid, launch.block};
        launches.push_back({{"text", printable(named.text())},
                            {"grid", launch.grid},
                            {"block", launch.block},
                            {"whole_blocks", launch.whole_blocks}});
    }
    return launches;
}

ReportJson run_json(const Replay& replay, const std::vector<Finding>& findings) {
    const RunTrace& trace = replay.trace;
    ReportJson run = {{"case", printable(replay.task.name)},
                      {"returned", replay.record.returned},
                      {"launches", launches_json(replay)},
                      {"launch_count", replay.record.launches.count},
                      {"requests_left_out", trace.requests_left_out},
                      {"races", races_json(trace, findings)}};
    for (const char* list : {"lines", "buffers", "arguments", "requests", "counters"}) run[list] = ReportJson::array();
    for (const SourceLine& line : trace.lines) run["lines"].push_back(line_json(line));
    for (const TracedBuffer& buffer : trace.buffers) run["buffers"].push_back(traced_buffer_json(buffer));
    for (size_t index = 0; index < replay.record.images.size(); ++index) {
        if (replay.task.arguments.at(index).is_buffer())
            run["arguments"].push_back(argument_json(map_of(replay, index)));
    }
    for (const LineCounts& line : replay.record.counters.lines)
        run["counters"].emplace_back(line_json(line.where)).update(counts_json(line.counts));
    for (const TracedRequest& request : trace.requests) run["requests"].push_back(request_json(request));
    return run;
}

ReportJson sources_json(const Replayer& replayer, const std::string& main_file) {
    std::vector<std::string> files = replayer.sources();
    files.insert(files.begin(), main_file);
    std::set<std::string> seen;
    ReportJson sources = ReportJson::array();
    for (const std::string& file : files) {
        if (!seen.insert(file).second) continue;
        try {
            sources.push_back({{"file", printable(file)}, {"text", printable(read_source(file))}});
        } catch (const Error&) {
            continue;  // An empty header, say.
        }
    }
    return sources;
}

}  // namespace

std::string page_pictures(const Replayer& replayer, const ExerciseResult& result) {
    const std::vector<Finding>& findings = result.findings;
    ReportJson runs = ReportJson::array();
    std::set<std::string> shown;
    const auto show = [&](const std::optional<Replay>& replay) {
        if (replay && shown.insert(replay->task.name).second) runs.push_back(run_json(*replay, findings));
    };
    const auto is_race = [](const Finding& finding) { return finding.kind == Kind::DataRace; };
    for (const auto finding : {findings.begin(), std::ranges::find_if(findings, is_race)}) {
        if (finding != findings.end() && !shown.contains(finding->case_name)) show(replayer.case_of(*finding));
    }
    show(replayer.clearest_case());
    if (runs.size() < 2 && (runs.empty() || runs[0].at("returned").get<bool>())) show(replayer.typical_case());
    return ReportJson{{"sources", sources_json(replayer, result.file)}, {"runs", std::move(runs)}}.dump();
}

std::string page_entry(const ExerciseResult& result, std::string_view pictures, const std::string& problem) {
    ReportJson titles = ReportJson::array();
    for (const Finding& finding : result.findings) titles.push_back(printable(finding.title));
    ReportJson parts_met = ReportJson::object();
    for (const PartResult& part : result.parts) {
        if (part.judged) parts_met[std::string(name_of(part.part))] = part.met;
    }
    const std::string speed =
        shows_estimate(result) ? speed_text(result) + estimate_caveat(result.estimate->model) : best_text(result);
    const ReportJson facts = {{"name", printable(result.name)},
                              {"file", printable(result.file)},
                              {"lesson", printable(result.lesson)},
                              {"titles", titles},
                              {"speed", speed},
                              {"parts_met", parts_met},
                              {"printed_case", printable(result.printed_case)},
                              {"compiler_warnings", printable(result.compiler_warnings)},
                              {"problem", printable(problem)}};
    return fmt::format(R"({{"facts":{},"pictures":{}}})", facts.dump(), pictures);
}

}  // namespace cugrade
