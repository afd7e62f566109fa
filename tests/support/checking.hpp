// `cugrade check` for tests: its JSON result, and a course that a test may change.
#pragma once

#include "harness/sandbox/scratch.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {

// The check of one exercise.
struct Checked {
    CompletedProcess process;
    Json result = Json::object();

    std::string status() const { return result.at("status"); }
    std::vector<std::string> error_kinds() const;  // Each once, in the report's order.
    // Whether the only errors, if any, are thresholds missed.
    bool is_right() const;
    // The first finding of that kind. Throws, with the whole report, if there is none.
    const Json& finding(const std::string& kind) const;
    std::string message(const std::string& kind) const { return finding(kind).at("message"); }
    double points(const std::string& part) const { return result.at("parts").at(part).at("score"); }
};

std::ostream& operator<<(std::ostream& stream, const Checked& checked);

// `cugrade check ID --file FILE --backend BACKEND --format json --fresh`
Checked check_file(const std::string& id, const fs::path& file, const std::string& backend = "sim",
                   const ProcessOptions& options = {});

struct FileToCheck {
    std::string id;
    fs::path file;
};

// One for each attempt, in their order, run side by side.
std::vector<Checked> check_files(const std::vector<FileToCheck>& attempts, const std::string& backend = "sim");

// The reference kernel of each of the checkout's exercises.
std::vector<FileToCheck> all_solutions();

fs::path solution_of(const std::string& name);    // "02-vector-add"
fs::path labelled_case(const std::string& name);  // "vector-add/no-bounds-check.cu"

// Starts empty, and lasts as long as this object.
class TemporaryCourse {
public:
    const fs::path& path() const { return folder_.path(); }
    ProcessOptions inside() const { return {.folder = path()}; }

    // Returns the file's full path.
    fs::path write(const fs::path& name, std::string_view content) const;
    // One of the checkout's exercises as it was handed out, whatever has become of its kernel.cu, with its solution.
    void hand_out(const std::string& name, const fs::path& course = source_folder()) const;

private:
    LockedFolder folder_;
};

}  // namespace cugrade
