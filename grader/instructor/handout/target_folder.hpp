// Brings a folder up to date with a handout. A file is replaced or removed only if it is as an earlier run left it.
#pragma once

#include "grader/instructor/handout/contents.hpp"

namespace cugrade {

struct FolderChanges {
    std::vector<fs::path> written;
    std::vector<fs::path> removed;
    std::vector<fs::path> kept;  // Someone has changed these.
};

// Whoever gets the folder gets all that is in it. Throws if that would include the course or the policy.
void refuse_to_leak(const fs::path& folder, const Course& course, const fs::path& policy);

// Throws unless the folder is a handout already, or holds no more than a new repository does.
void refuse_foreign_folder(const fs::path& folder);

FolderChanges update_folder(const FileSet& files, const fs::path& folder);

}  // namespace cugrade
