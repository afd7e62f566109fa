// A whole class's archive becomes a folder, so that its students can be read one at a time.
#pragma once

#include "grader/instructor/submissions/bundle.hpp"

namespace cugrade {

// Makes only folders and plain files, all inside `folder`. A file that will not be read, or is refused, is left empty.
// It is an Error if the archive cannot be listed to its end, since anyone might then be lost, or if the disk is full.
void unpack_class(const fs::path& archive, const fs::path& folder, bool reads_documents, Refusals& refusals);

}  // namespace cugrade
