#include "tests/submissions/messy_class.hpp"

#include "harness/base/hash.hpp"
#include "tests/submissions/office.hpp"

namespace cugrade {

TEST_CASE("a messy Canvas download gives each student the files and the notices that are due") {
    Office office;
    std::vector<LabelledFile> files;
    for (const std::string exercise : {"vector-add", "matmul"}) {
        for (const char* variant : {"a", "b", "c"}) {
            files.push_back({exercise, office.path(exercise + variant)});
            write_file(files.back().file, (kWork + "// ").append(exercise).append(variant));
        }
    }
    const MessyClass messy = write_messy_class(office.path(""), Course(office.path("course")), files);
    office.settings.submissions = messy.zip;
    for (const bool has_roster : {false, true}) {
        if (has_roster) office.settings.roster = messy.roster;
        CHECK(office.take().intake.students.size() == (has_roster ? 62 : 60));
        CHECK(office.notices("") == "");
        for (const MessyStudent& expected : messy.students) {
            if (!expected.submitted && !has_roster) continue;
            INFO(expected.mess, "\n", office.notices(expected.id));
            const Student& student = office.student(expected.id);
            CHECK(student.identities.at("canvas") == expected.canvas_id);
            CHECK(student.submitted == expected.submitted);
            CHECK((student.punctuality == Punctuality::Late) == expected.marked_late);
            for (const std::string exercise : {"vector-add", "matmul"}) {
                if (expected.graded.contains(exercise)) continue;
                CHECK(office.graded(expected.id, exercise) ==
                      (expected.undecided.contains(exercise) ? "undecided" : "missing"));
            }
            for (const auto& [exercise, file] : expected.graded) {
                CHECK(office.graded(expected.id, exercise) == read_file(file));
                CHECK(student.files.at(exercise).sha256 == sha256(read_file(file)));
            }
            std::set<std::pair<std::string, std::string>> notices;
            for (const Notice& notice : office.intake.notices) {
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
