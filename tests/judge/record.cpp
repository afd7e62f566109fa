// judge-record FILE...: runs files of tests/cases on this machine, and stores their runs in tests/judge/runs.
// Run it in the checkout's root, on a machine with a GPU. Check the verdicts and scores that it prints.
#include <fmt/core.h>

#include "grader/judge/execute.hpp"
#include "grader/judge/pipeline.hpp"
#include "harness/plan/cbor.hpp"

using namespace cugrade;

int main(int count, char** words) try {
    const Course course(".");
    const Compiler compiler;
    const GpuInfo gpu = find_usable_gpu(compiler.toolchain());
    for (const fs::path& file : std::vector<fs::path>(words + 1, words + count)) {
        const Exercise& exercise = course.find(file.parent_path().filename());
        const JudgeContext context = make_context(exercise, load_spec(exercise.spec()), 1, BackendChoice::Auto);
        Executor executor(exercise, context, file, compiler, known_gpu(gpu));
        Runs runs;
        run_schedule(context, std::bind_front(&Executor::execute, &executor), runs);
        const ExerciseResult result = result_of(context, runs);
        const nlohmann::json stored = {{"format", 1},
                                       {"file", file},
                                       {"status", name_of(result.verdict)},
                                       {"score", result.score},
                                       {"runs", nlohmann::json::from_cbor(encode(runs))}};
        write_file(fmt::format("tests/judge/runs/{}-{}.json", exercise.id, file.stem().string()), stored.dump() + "\n");
        fmt::print("{}: {}, {}\n", file.string(), name_of(result.verdict), result.score);
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
