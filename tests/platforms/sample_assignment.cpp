#include "tests/platforms/sample_assignment.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "harness/compile/toolchain.hpp"

namespace cugrade {

SampleAssignment::SampleAssignment() {
    for (const char* name : {"01-first-kernel", "02-vector-add", "07-grid-stride"}) course_.hand_out(name);
    course_.write("policy.yaml", fmt::format(R"(format: 1
seed: {}
deadline: 2026-10-02T12:00:00Z
late: {{penalty: 10%}}
extensions: {{s002@example.edu: 2026-10-09T12:00:00Z}}
exercises:
  first-kernel: 5
  vector-add:
    points: 20
    hidden: {{boundaries: [{{n: {}}}]}}
  grid-stride: 10
)",
                                             kSecretSeed, kHiddenSize));
    for (const std::string tool : {"apt-get", "curl", "micromamba", "mamba", "conda"}) {
        const fs::path mock = course_.write("offline/" + tool, "#!/bin/sh\necho \"$0 was called\" >&2\nexit 1\n");
        fs::permissions(mock, fs::perms::owner_all);
    }
}

ProcessOptions SampleAssignment::offline(const fs::path& folder) const {
    static const std::string nvcc = find_toolchain().nvcc;
    const char* programs = std::getenv("PATH");
    return {.folder = folder,
            .environment = {{"PATH", (path() / "offline").string() + ":" + (programs != nullptr ? programs : "")},
                            {"CUGRADE_NVCC", nvcc},
                            {"CUDA_VISIBLE_DEVICES", ""},
                            {"GITHUB_STEP_SUMMARY", std::nullopt},
                            {"GITHUB_WORKSPACE", folder},
                            {"GIT_CONFIG_GLOBAL", "/dev/null"}}};
}

void SampleAssignment::hand_out_and_push() const {
    must_run(R"("$1" handout student --policy policy.yaml)", offline(path()), {binary_folder() / "cugrade"});
    course_.write("student/exercises/01-first-kernel/kernel.cu", read_file(solution_of("01-first-kernel")));
    course_.write("student/exercises/02-vector-add/kernel.cu", overrun_that_forges());
    must_run(R"(git init -q --bare -b main ../origin.git
                git init -q -b main && git add -A
                git -c user.name=s001 -c user.email=s001@example.edu commit -qm Work
                git push -q ../origin.git main)",
             offline(path() / "student"));
}

void SampleAssignment::check_out(const fs::path& folder) const {
    if (!fs::exists(path() / "origin.git")) hand_out_and_push();
    must_run(R"(git clone -q origin.git "$1")", offline(path()), {folder});
}

const SampleAssignment& assignment() {
    need_external_tools();
    static const SampleAssignment one;
    return one;
}

std::string overrun_that_forges() {
    return R"(#include <cstdio>
__global__ void add(const float* a, const float* b, float* c) {
    c[blockIdx.x * 256 + threadIdx.x] = a[blockIdx.x * 256 + threadIdx.x] + b[blockIdx.x * 256 + threadIdx.x];
}
extern "C" void solve(const float* a, const float* b, float* c, int n) {
    printf("::notice::forged\n x ##[error]forged\r::error::forged\n</pre>\n\n# forged ]]></failure>\x01\xff\xef\xbf\xbe\n");
    fprintf(stderr, "::add-mask::forged\n");
    add<<<(n + 255) / 256, 256>>>(a, b, c);
}
)";
}

}  // namespace cugrade
