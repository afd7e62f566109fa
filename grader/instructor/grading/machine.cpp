#include "grader/instructor/grading/machine.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::vector<std::string> names_of_gpus() {
    constexpr int kMostGpus = 16;
    if (const char* chosen = std::getenv(kVisibleDevices)) return split(chosen, ',');
    std::vector<std::string> numbers;
    numbers.reserve(kMostGpus);
    for (int number = 0; number < kMostGpus; ++number) numbers.push_back(std::to_string(number));
    return numbers;
}

LocalGpus probe_gpus(const Toolchain& toolchain) {
    LocalGpus found;
    for (const std::string& name : names_of_gpus()) {
        const GpuInfo info = find_usable_gpu(toolchain, name);
        if (!info.name.empty()) {
            found.cards.push_back({name, info});
            continue;
        }
        if (found.absence.problem.empty()) found.absence = info;
        if (!info.may_recover) break;
    }
    return found;
}

[[noreturn]] void refuse_unconfined(const std::string& problem) {
    throw Error(problem + " To grade files that you trust all the same, add --allow-unconfined.");
}

}  // namespace

size_t usable_cores() {
    constexpr size_t kBytesForEach = size_t{512} << 20;
    cpu_set_t allowed;
    const size_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                               : std::thread::hardware_concurrency();
    const auto memory_bytes = static_cast<size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    return std::max<size_t>(1, std::min(cores, memory_bytes / kBytesForEach));
}

LocalGpus find_gpus(const GradingRun& grading) {
    const GradingSettings& settings = grading.settings();
    LocalGpus found = settings.why_no_gpu.empty() ? probe_gpus(grading.compiler().toolchain())
                                                  : LocalGpus{.absence = {.problem = settings.why_no_gpu}};
    if (found.cards.empty()) {
        if (settings.backend == BackendChoice::Gpu)
            throw Error("--backend gpu needs a GPU, but " + found.absence.problem + ".");
        return found;
    }
    const auto pinned = std::find_if(found.cards.begin(), found.cards.end(),
                                     [&](const LocalGpu& card) { return suits_pin(grading.policy(), card.info.name); });
    const GpuInfo model = (pinned != found.cards.end() ? *pinned : found.cards[0]).info;
    found.offer = offer_of(grading.policy(), model);
    std::erase_if(found.cards, [&](const LocalGpu& card) { return card.info.name != model.name; });
    return found;
}

void require_confinement(const GradingRun& grading, std::vector<fs::path> more) {
    const GradingSettings& settings = grading.settings();
    if (settings.allow_unconfined) return;
    const std::vector<std::string> layers = confinement_layers(Profile::Guest);
    if (std::find(layers.begin(), layers.end(), "seccomp") == layers.end())
        refuse_unconfined("this system has no seccomp, so students' code would run with your rights.");
    more.insert(more.end(),
                {settings.policy, settings.submissions, settings.out.root.empty() ? fs::path() : settings.out.data()});
    for (const PreparedExercise& prepared : grading.exercises()) more.push_back(prepared.exercise.reference());
    for (const fs::path& path : more) {
        if (path.empty() || !fs::exists(path) || !compiler_can_read(path)) continue;
        const std::vector<std::string> around = confinement_layers(Profile::Compiler);
        const bool hides_files =
            std::any_of(around.begin(), around.end(), [](const std::string& layer) { return layer != "seccomp"; });
        refuse_unconfined(fmt::format(
            "a submission could #include {}. {}", path.string(),
            hides_files ? "Close it, or a folder above it, to other users (chmod o-rwx), and keep it out of the "
                          "system's and the toolkit's folders."
                        : "This system offers no way to confine the compiler: it needs Landlock, bubblewrap or root."));
    }
}

}  // namespace cugrade
