#include "grader/judge/verdict_cache.hpp"

#include <glob.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "grader/judge/engine.hpp"
#include "harness/base/hash.hpp"
#include "harness/compile/build_dir.hpp"
#include "harness/compile/cache.hpp"
#include "harness/compile/snapshot.hpp"
#include "harness/plan/finding_json.hpp"

namespace cugrade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartResult, part, score, max_score, unmeasured, judged, met, cases, cases_passed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Deduction, kind, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimingResult, case_name, device, median_us, reference_us, ratio, max_ratio, max_us,
                                   samples, gb_per_s, gflop_per_s, share_of_limit, serial_us, tuned_us, advisory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExerciseResult, verdict, score, max_score, unmeasured, why_unmeasured, backends,
                                   parts, deductions, findings, printed, printed_case, compiler_warnings)

namespace {

constexpr std::string_view kVerdictSection = "verdict";

std::vector<std::string> paths_matching(const char* pattern) {
    glob_t found{};
    std::vector<std::string> paths;
    if (glob(pattern, 0, nullptr, &found) == 0) paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return paths;
}

}  // namespace

std::string machine_identity() {
    utsname system{};
    uname(&system);
    std::vector<std::string> parts = {system.nodename, system.release};
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "LD_LIBRARY_PATH", "CUGRADE_WITHOUT"}) {
        const char* value = std::getenv(name);
        parts.emplace_back(value != nullptr ? std::string("=") + value : "");
    }
    // A device's node is made anew when its driver is loaded, and the linker's cache when a library is installed.
    for (const char* pattern : {"/dev/nvidia[0-9]*", "/dev/dxg", "/proc/driver/nvidia/gpus/*", "/etc/ld.so.cache"}) {
        for (const std::string& path : paths_matching(pattern))
            parts.push_back(path.starts_with("/proc") ? path : path + file_stamp(path));
    }
    return fingerprint(parts);
}

std::string verdict_key(std::vector<std::string> depends_on) {
    depends_on.insert(depends_on.end(), {engine_digest(), machine_identity()});
    return fingerprint(depends_on);
}

std::optional<ExerciseResult> find_verdict(const std::string& key) {
    const std::optional<fs::path> entry = find_cached(kVerdictSection, key);
    if (!entry) return std::nullopt;
    try {
        const nlohmann::json stored = nlohmann::json::from_cbor(read_file(*entry / "result"));
        auto result = stored.get<ExerciseResult>();
        if (stored.contains("timing")) result.timing = stored.at("timing").get<TimingResult>();
        return result;
    } catch (const std::exception&) {
        return std::nullopt;  // Damaged, or just replaced by another process: it is simply worked out again.
    }
}

void keep_verdict(const std::string& key, const ExerciseResult& result) {
    nlohmann::json stored = result;
    if (result.timing) stored["timing"] = *result.timing;
    std::string bytes;
    nlohmann::json::to_cbor(stored, bytes);
    forget_cached(kVerdictSection, key);
    cached(kVerdictSection, key, [&](const fs::path& folder) { write_file(folder / "result", bytes); });
}

std::string answer_key(const Exercise& exercise) {
    std::vector<std::string> parts;
    try {
        parts.push_back(take_snapshot(exercise.kernel(), "kernel.cu", {}).digest);
    } catch (const LimitReached&) {
        parts.push_back(file_stamp(exercise.kernel()));
    }
    for (const fs::path& file : {exercise.spec(), exercise.serial()})
        parts.push_back(fs::exists(file) ? read_file(file) : "");
    return fingerprint(parts);
}

}  // namespace cugrade
