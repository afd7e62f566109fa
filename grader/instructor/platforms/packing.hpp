// The autograders that an instructor uploads. Neither holds a solution's source. Each returns lines for the instructor.
#pragma once

#include "grader/instructor/policy/policy.hpp"

namespace cugrade {

// In Gradescope's zip: a course and its policy, closed to submissions. Only the exercises to grade have a spec there.
constexpr const char* kPrivateFolder = "private";
constexpr const char* kPrivatePolicy = "policy.yaml";
constexpr const char* kPrivateSeed = "seed.yaml";  // Where the policy has none.

// Gradescope has no GPU, so an exercise's other parts share its points. A person's parts are marked there by hand.
Policy as_on_gradescope(Policy policy);

std::vector<std::string> pack_for_gradescope(const Course& course, const Policy& policy, uint64_t minutes,
                                             const fs::path& zip);

// Students can read this bundle, so it has only what a handout has, and the weights.
std::vector<std::string> pack_for_classroom50(const Course& course, const Policy& policy, const fs::path& folder);

}  // namespace cugrade
