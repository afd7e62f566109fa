#include "grader/judge/line_cost.hpp"

namespace cugrade {

std::vector<LineCost> line_costs(const EstimateResult& estimate) {
    std::map<std::pair<std::string, int>, LineCost> by_place;
    const auto at = [&](const SourceLine& where) -> LineCost& {
        return by_place.try_emplace({where.file, where.line}, LineCost{where}).first->second;
    };
    for (const LineEstimate& line : estimate.student.lines) at(line.where).share_us.add(line.share_us);
    for (const LineCounts& line : estimate.counters.lines) at(line.where).counts.add(line.counts);
    std::vector<LineCost> lines;
    for (const auto& [place, line] : by_place) {
        if (line.where.line != 0) lines.push_back(line);
    }
    return lines;
}

}  // namespace cugrade
