#include "grader/judge/debug_rerun.hpp"

#include <utility>
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// A shuffle from an absent lane gives an unset value too.
bool is_about_unset_value(const Finding& suspect) {
    return has_trait(suspect.kind, kUnsetValue) || suspect.kind == Kind::BarrierDivergence;
}

bool is_suspect(const Run& run, const Finding& finding) {
    return finding.needs_confirming && is_error(finding) && !is_race_within_library(finding) &&
           (run.may_have_moved_loads || is_about_unset_value(finding));
}

// The places of the records that have this suspect.
std::vector<size_t> places_of(const Run& run, const Finding& suspect) {
    const auto is_same = [&](const Finding& other) {
        return is_suspect(run, other) && other.kind == suspect.kind && other.where == suspect.where &&
               other.related == suspect.related;
    };
    std::vector<size_t> places;
    for (size_t place = 0; place < run.records.size(); ++place) {
        if (std::ranges::any_of(run.records[place].findings, is_same)) places.push_back(place);
    }
    return places;
}

// The first record with a wrong output that no finding explains.
std::optional<size_t> place_to_explain(const Run& run) {
    const auto is_wrong = [](const Mismatch& mismatch) { return !mismatch.is_input && mismatch.wrong.count > 0; };
    for (size_t place = 0; place < run.records.size(); ++place) {
        const Record& record = run.records[place];
        if (std::ranges::any_of(record.mismatches, is_wrong) &&
            std::ranges::all_of(record.findings, is_race_within_library))
            return place;
    }
    // nvcc's numbers for a variable that is used before it is set, and for a constant subscript out of range.
    const bool was_warned = contains(run.compiler_warnings, "#549-D") || contains(run.compiler_warnings, "#175-D");
    return was_warned && !run.records.empty() ? std::optional<size_t>(0) : std::nullopt;
}

// An unset value's launch is the one that picked it up, and it may do its harm in any later launch.
uint64_t launches_to_reach(const Finding& suspect, const LaunchLog& log) {
    const bool is_known =
        !is_about_unset_value(suspect) && suspect.launch >= 0 && static_cast<size_t>(suspect.launch) < log.first.size();
    return is_known ? std::min<uint64_t>(suspect.launch + 1, log.count) : log.count;
}

// Adds the cases in which to look for erased bugs: the cheapest first, within a budget. Code that has other bugs is
// searched too, or adding a small bug could raise a mark.
void add_search(const Run& run, const JudgeContext& context, std::set<size_t>& wanted, uint64_t& launches) {
    // Instructions of the optimised code, and elements to make and compare. Few programs are searched at all.
    const uint64_t budget = context.is_program ? 20'000'000 : 1'000'000;
    std::set<std::pair<uint64_t, size_t>> by_cost;
    for (size_t place = 0; place < run.records.size() && !run.may_have_erased.empty(); ++place) {
        const Record& record = run.records[place];
        if (!record.returned || record.launches.count == 0 || has_error(record.findings, Kind::OutOfBounds)) continue;
        const uint64_t elements = context.cases[run.request.cases[place]].run.elements();
        by_cost.emplace(record.counters.total().instructions + elements, place);
    }
    uint64_t spent = 0;
    for (const auto& [cost, place] : by_cost) {
        const uint64_t count = run.records[place].launches.count;
        spent += cost;
        // A whole program can stop after some of its launches.
        const uint64_t affordable = spent <= budget ? count : context.is_program ? budget / (cost / count + 1) : 0;
        if (affordable == 0) break;
        wanted.insert(run.request.cases[place]);
        launches = std::max(launches, affordable);
    }
}

// What only the build with -G shows, unless that build could have caused it: by a branch that the optimiser would
// remove, or by a library's load.
void add_erased(const Run& run, const Record& again, Record& record) {
    for (const Kind kind : run.may_have_erased) {
        if (has_error(record.findings, kind)) continue;
        for (Finding finding : again.findings) {
            if (finding.kind != kind || !is_error(finding) || finding.needs_confirming) continue;
            finding.message += " nvcc's optimiser hides this, but it is a mistake in the source code.";
            record.findings.push_back(std::move(finding));
        }
    }
}

// The two builds may meet the two sides of a race in either order.
bool share_a_line(const Finding& left, const Finding& right) {
    const auto is_in_right = [&](const SourceLine& line) {
        return line.line != 0 && (line == right.where || line == right.related);
    };
    return left.kind == right.kind && (is_in_right(left.where) || is_in_right(left.related));
}

// An error of the same kind confirms a suspect, unless its lines show that it belongs to another finding.
bool confirms(const Record& again, const Record& original, const Finding& suspect) {
    return std::ranges::any_of(again.findings, [&](const Finding& found) {
        const auto is_its_own = [&](const Finding& other) { return is_error(other) && share_a_line(found, other); };
        return found.kind == suspect.kind && is_error(found) &&
               (share_a_line(found, suspect) || std::ranges::none_of(original.findings, is_its_own));
    });
}

const Record* rerun_record(const Run& simulated, const Run* rerun, size_t place) {
    for (size_t other = 0; rerun != nullptr && other < rerun->records.size(); ++other) {
        if (rerun->request.cases[other] == simulated.request.cases[place]) return &rerun->records[other];
    }
    return nullptr;
}

// Nothing if the rerun disproves the suspect. If the rerun did not finish, the student gets the benefit of the doubt.
std::optional<Finding> after_rerun(Finding suspect, const Run& simulated, const Run* rerun) {
    const std::vector<size_t> places = places_of(simulated, suspect);
    for (const size_t place : places) {
        const Record* again = rerun_record(simulated, rerun, place);
        if (again != nullptr && confirms(*again, simulated.records[place], suspect)) return suspect;
    }
    const Record* again = rerun_record(simulated, rerun, places[0]);
    if (again != nullptr && again->returned &&
        again->launches.count >= launches_to_reach(suspect, simulated.records[places[0]].launches))
        return std::nullopt;
    suspect.severity = Severity::Warning;
    suspect.message += " The optimiser may have caused this; a second run without it did not get as far.";
    return suspect;
}

// A warning of a return before a barrier, or of a shuffle, says that it is harmless. In another case it may not be.
void drop_explained_warnings(std::vector<Record>& records) {
    std::vector<SourceLine> at_fault;
    for (const Record& record : records) {
        for (const Finding& finding : record.findings) {
            if (is_error(finding) && is_about_unset_value(finding) && finding.where.line != 0)
                at_fault.push_back(finding.where);
        }
    }
    for (Record& record : records) {
        std::erase_if(record.findings, [&](const Finding& finding) {
            return finding.kind == Kind::BarrierDivergence && !is_error(finding) &&
                   std::ranges::count(at_fault, finding.where) + std::ranges::count(at_fault, finding.related) > 0;
        });
    }
}

}  // namespace

bool is_race_within_library(const Finding& finding) {
    return finding.kind == Kind::DataRace && finding.where.line == 0 && finding.related.line == 0;
}

Request debug_rerun_of(const Run& simulated, const JudgeContext& context) {
    Request request{simulated.request.subject, Purpose::DebugRerun};
    const std::vector<size_t>& indices = simulated.request.cases;
    std::set<size_t> wanted;
    for (const Record& record : simulated.records) {
        for (const Finding& finding : record.findings) {
            if (!is_suspect(simulated, finding)) continue;
            // One line can hold both a speculated load, seen at every size, and a real bug that needs a larger size.
            std::vector<size_t> places = places_of(simulated, finding);
            wanted.insert(indices[places[0]]);
            std::erase_if(places, [&](size_t place) { return context.cases[indices[place]].run.is_big(); });
            if (!places.empty()) wanted.insert(indices[places.back()]);
            // The other side of a race with a copy or with the host may come after the last launch.
            const uint64_t beyond = finding.kind == Kind::DataRace && finding.launch < 0 ? 1 : 0;
            request.launches = std::max(request.launches, launches_to_reach(finding, record.launches) + beyond);
        }
    }
    if (const std::optional<size_t> place = place_to_explain(simulated)) wanted.insert(indices[*place]);
    add_search(simulated, context, wanted, request.launches);
    request.cases.assign(wanted.begin(), wanted.end());
    return request;
}

std::vector<Record> confirmed_records(const Run& simulated, const Run* rerun) {
    std::vector<Record> records = simulated.records;
    for (Record& record : records) {
        for (const Finding& finding : std::exchange(record.findings, {})) {
            const std::optional<Finding> kept =
                is_suspect(simulated, finding) ? after_rerun(finding, simulated, rerun) : finding;
            if (kept && !is_race_within_library(finding)) record.findings.push_back(*kept);
        }
    }
    const std::optional<size_t> place = place_to_explain(simulated);
    if (const Record* again = place ? rerun_record(simulated, rerun, *place) : nullptr) {
        std::ranges::copy_if(again->findings, std::back_inserter(records[*place].findings),
                             [](const Finding& finding) { return has_trait(finding.kind, kErasable); });
    }
    for (size_t searched = 0; searched < records.size(); ++searched) {
        if (const Record* again = rerun_record(simulated, rerun, searched))
            add_erased(simulated, *again, records[searched]);
    }
    drop_explained_warnings(records);
    return records;
}

}  // namespace cugrade
