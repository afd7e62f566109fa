// What one student or group put among the submissions.
#pragma once

#include "grader/instructor/submissions/intake.hpp"

namespace cugrade {

struct UploadPart {
    fs::path on_disk;
    std::string name;  // The student's own name for it; empty for the folder that holds their files.
    bool is_typed_in = false;
};

struct Upload {
    std::vector<Student> submitters;  // Only Gradescope names several.
    std::vector<UploadPart> parts;
    bool is_from_platform = false;  // Its files count as they are, even if a repository is among them.
    std::map<Instant, std::vector<UploadPart>> earlier_attempts;
};

}  // namespace cugrade
