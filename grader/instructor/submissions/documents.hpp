// The files that a person reads to mark a written part.
#pragma once

#include "grader/instructor/submissions/choice.hpp"

namespace cugrade {

// PDFs first. The course's own pages, in a copy of the course, are left out.
std::vector<ChosenDocument> documents_among(const std::vector<Item>& items, const Claims& claims);

}  // namespace cugrade
