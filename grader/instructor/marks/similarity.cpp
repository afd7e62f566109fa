#include "grader/instructor/marks/similarity.hpp"

#include <set>

#include "grader/instructor/marks/history.hpp"
#include "grader/instructor/submissions/csv.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr std::string_view kSimilarityReadme = R"(Each exercise has a folder here:

  submissions/CODE/kernel.cu   one for each student or group, and the course's solutions; no untouched stubs
  starter/kernel.cu            the stub, to leave out of the comparison
  info.csv                     who each CODE is

Run one of these in an exercise's folder.

Dolos:
  dolos run -l cpp -i starter/kernel.cu info.csv

JPlag:
  java -jar jplag.jar -l cpp -p .cu,.cuh,.h,.hpp -bc starter submissions

MOSS, which sends the files to a server at Stanford unencrypted, with any names in their comments:
  perl moss -l cc -d -b starter/kernel.cu submissions/*/*.cu

None of them knows CUDA, and short exercises have few right answers. A match is a reason to read both files.
)";

class SimilarityExport {
public:
    SimilarityExport(const Exercise& exercise, const fs::path& root)
        : exercise_(exercise), folder_(root / exercise.id) {
        fs::remove_all(folder_ / "submissions");
        info_.rows.push_back({{"filename", "full_name", "label"}});
    }

    void write(const ClassMarks& marks) {
        const fs::path stub = fs::exists(exercise_.stub()) ? exercise_.stub() : exercise_.kernel();
        write_file(folder_ / "starter/kernel.cu", read_source(stub));
        if (fs::exists(exercise_.reference())) add("course-solution", exercise_.reference(), "Solution", "course");
        if (fs::exists(exercise_.tuned())) add("course-tuned", exercise_.tuned(), "Tuned solution", "course");
        for (const StudentMarks& marked : marks.students) add_student(marked.student, marks.policy.title);
        write_file(folder_ / "info.csv", csv_bytes(info_));
    }

private:
    void add_student(const Student& student, const std::string& title) {
        const auto handed_in = student.files.find(exercise_.id);
        if (handed_in == student.files.end()) return;
        const fs::path& file = handed_in->second.file;
        const bool is_group = !student.group.empty();
        if (is_group && !group_files_.emplace(student.group, handed_in->second.sha256).second) return;
        const std::string text = decode_source(read_file(file)).value_or("");
        if (trim(text).empty() || exercise_.is_stub(text)) return;

        const std::string code = "s" + short_digest({title, student.id});
        const bool has_name = !student.name.empty() && student.name != student.id;
        add(code, file,
            is_group   ? student.group
            : has_name ? student.name + " (" + student.id + ")"
                       : student.id,
            "student");
        // Their own headers.
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(file.parent_path())) {
            if (entry.is_regular_file() && entry.path() != file)
                write_file(folder_ / "submissions" / code / entry.path().lexically_relative(file.parent_path()),
                           read_file(entry));
        }
    }

    void add(const std::string& code, const fs::path& file, const std::string& who, const std::string& label) {
        const std::string path = "submissions/" + code + "/kernel.cu";
        write_file(folder_ / path, read_source(file));
        info_.rows.push_back({{path, text_cell(printable(who)), label}});
    }

    const Exercise& exercise_;
    const fs::path folder_;
    Csv info_;
    std::set<std::pair<std::string, std::string>> group_files_;
};

}  // namespace

std::optional<fs::path> export_for_similarity(const ClassMarks& marks, const fs::path& folder) {
    fs::path readme = folder / "similarity/README.txt";
    if (!marks.policy.similarity && !fs::exists(readme)) return std::nullopt;
    for (const AssignedExercise& assigned : marks.policy.exercises)
        SimilarityExport(assigned.exercise, readme.parent_path()).write(marks);
    write_file(readme, kSimilarityReadme);
    return readme;
}

}  // namespace cugrade
