#include "grader/report/speed_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "grader/judge/bounds.hpp"
#include "grader/judge/timing.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr double kWorthAimingFor = 1.05;  // A smaller difference is lost in an estimate's two digits.

std::string timing_text(const TimingResult& timing) {
    const auto whole = [](double value) { return with_commas(std::llround(value)); };
    std::string text = fmt::format("{}, reference {}: {:.2f}× (limit {:g}×)", duration_text(timing.median_us),
                                   duration_text(timing.reference_us), timing.ratio, timing.max_ratio);
    if (!timing.advisory.empty()) text += ", advisory";
    if (timing.tuned_us > 0) text += fmt::format("; to aim for: {}", duration_text(timing.tuned_us));
    std::vector<std::string> rates;
    if (timing.gb_per_s > 0) rates.push_back(whole(timing.gb_per_s) + " GB/s");
    if (timing.gflop_per_s > 0) rates.push_back(whole(timing.gflop_per_s) + " GFLOP/s");
    if (timing.share_of_limit > 0)
        rates.push_back(fmt::format("{:.0f}% of this GPU's limit", 100 * timing.share_of_limit));
    if (const double speedup = timing.serial_us / timing.median_us; speedup > 0)
        rates.push_back((speedup < 10 ? fmt::format("{:.2g}", speedup) : whole(speedup)) + "× the speed of serial.cpp");
    return text + (rates.empty() ? "\n" : "\n" + join(rates, ", ") + "\n");
}

}  // namespace

std::string estimate_text(const EstimateResult& estimate) {
    std::string text = fmt::format("Estimate: about {} on {}", rough_duration(estimate.student.us),
                                   with_article(printable(estimate.model.name)));
    if (estimate.ratio > 0) text += fmt::format(", {}× the reference", rough_ratio(estimate.ratio));
    return text + fmt::format("; bound by {}.", info_of(estimate.student.bound()).phrase);
}

std::string estimate_caveat(const DeviceModel& model) {
    std::string text = "An estimate comes from a model of the GPU, and earns no timing points.";
    if (model.validated) return text;
    return text + fmt::format("\nThe model of the {} is not validated: it was not compared with times from that GPU.",
                              printable(model.name));
}

std::string best_text(const ExerciseResult& result) {
    if (result.best_us == 0) return "";
    const double us = result.timing ? result.timing->median_us : result.estimate->student.us;
    return fmt::format("Your best so far: {}{}.",
                       result.timing ? duration_text(result.best_us) : "about " + rough_duration(result.best_us),
                       us == result.best_us ? " (this code)" : "");
}

std::string speed_text(const ExerciseResult& result) {
    if (!result.timing && !result.estimate) return "";
    std::vector<std::string> goals;
    if (result.best_us > 0) goals.push_back(best_text(result));
    if (const double tuned_us = result.timing ? 0 : result.estimate->tuned.us; tuned_us > 0) {
        goals.push_back(fmt::format(
            "{}: about {}.",
            kWorthAimingFor * tuned_us < result.estimate->student.us ? "To aim for, tuned.cu" : "To compare, tuned.cu",
            rough_duration(tuned_us)));
    }
    return (result.timing ? timing_text(*result.timing) : estimate_text(*result.estimate) + "\n") +
           (goals.empty() ? "" : join(goals, " ") + "\n");
}

}  // namespace cugrade
