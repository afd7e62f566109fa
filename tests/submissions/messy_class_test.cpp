#include "tests/submissions/messy_class.hpp"

#include "harness/base/hash.hpp"
#include "tests/submissions/class_folder.hpp"

namespace cugrade {

TEST_CASE("a messy Canvas download gives each student the files and the notices that are due") {
    ClassFolder folder;
    std::vector<LabelledFile> files;
    for (const std::string exercise : {"vector-add", "matmul"}) {
        for (const char* variant : {"a", "b", "c"}) {
            files.push_back({exercise, folder.path(exercise + variant)});
            write_file(files.back().file, (kWork + "// ").append(exercise).append(variant));
        }
    }
    const MessyClass messy = write_messy_class(folder.path(""), Course(folder.path("course")), files);
    folder.settings.submissions = messy.zip;
    for (const bool has_roster : {false, true}) {
        if (has_roster) folder.settings.roster = messy.roster;
        CHECK(folder.read().submissions.students.size() == (has_roster ? 62 : 60));
        CHECK(folder.notices("") == "");
        for (const MessyStudent& expected : messy.students) {
            if (!expected.submitted && !has_roster) continue;
            INFO(expected.mess, "\n", folder.notices(expected.id));
            const Student& student = folder.student(expected.id);
            CHECK(student.identities.at("canvas") == expected.canvas_id);
            CHECK(student.submitted == expected.submitted);
            CHECK((student.punctuality == Punctuality::Late) == expected.marked_late);
            for (const std::string exercise : {"vector-add", "matmul"}) {
                if (expected.graded.contains(exercise)) continue;
                CHECK(folder.graded(expected.id, exercise) ==
                      (expected.undecided.contains(exercise) ? "undecided" : "missing"));
            }
            for (const auto& [exercise, file] : expected.graded) {
                CHECK(folder.graded(expected.id, exercise) == read_file(file));
                CHECK(student.files.at(exercise).sha256 == sha256(read_file(file)));
            }
            std::set<std::pair<std::string, std::string>> notices;
            for (const Notice& notice : folder.submissions.notices) {
                if (notice.student == expected.id) notices.emplace(notice.kind, notice.exercise);
            }
            for (const Assumption& assumption : student.assumptions) {
                // The exercises here have one signature, so a file with no name is also tried beside one that has.
                if (assumption.holds_on == HoldsOn::AnyChange || !expected.graded.contains(assumption.exercise))
                    notices.emplace(assumption.kind, assumption.exercise);
            }
            CHECK(notices == expected.notices);
        }
    }
}

}  // namespace cugrade
