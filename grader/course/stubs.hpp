// An exercise's stub, and those that it has replaced: a student who never took up a fix still has one of those.
// Only the code counts: not comments, layout or pasted text.
#pragma once

#include "grader/course/course.hpp"

namespace cugrade {

// Beside .stub.cu, once that has been replaced. It holds digests, so it gives nothing away.
constexpr const char* kEarlierStubs = ".earlier-stubs.yaml";

bool is_current_stub(const Exercise& exercise, const std::string& source);

// Makes kernel.cu the stub.
void record_stub(const Exercise& exercise);

}  // namespace cugrade
