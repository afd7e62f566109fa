#pragma once

#include "grader/instructor/author/proof.hpp"
#include "grader/report/report.hpp"

namespace cugrade {

std::string text_proofs(const std::vector<Proof>& proofs, TextStyle style);
std::string json_proofs(const std::vector<Proof>& proofs);

}  // namespace cugrade
