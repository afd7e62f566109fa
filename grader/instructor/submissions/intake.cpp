#include "grader/instructor/submissions/intake.hpp"

#include <algorithm>

#include "grader/instructor/submissions/moodle_status.hpp"
#include "grader/instructor/submissions/staging.hpp"
#include "grader/instructor/submissions/unicode.hpp"
#include "grader/instructor/submissions/upload_reader.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// Its faults are told when it is filled in. Here it only adds facts.
std::vector<RosterRow> rows_of_gradebook(const IntakeSettings& settings) {
    try {
        return settings.gradebook.empty() ? std::vector<RosterRow>() : read_roster(settings.gradebook, settings.zone);
    } catch (const Error&) {
        return {};
    }
}

void add_student(Student student, const Collected& collected, Intake& intake) {
    student.commit = collected.commit;
    if (!student.submitted_at) student.submitted_at = collected.committed_at;
    for (const Notice& notice : collected.choice.notices)
        intake.notices.push_back({notice.kind, student.id, notice.exercise, notice.message});
    intake.students.push_back(std::move(student));
}

Intake take_in_class(const IntakeSettings& settings) {
    const std::vector<RosterRow> roster =
        settings.roster.empty() ? std::vector<RosterRow>() : read_roster(settings.roster, settings.zone);
    const std::vector<RosterRow> gradebook = rows_of_gradebook(settings);
    CanvasUsers users;
    users.add(roster);
    users.add(gradebook);
    const Uploads uploads(settings, std::move(users));
    const Staging staging(settings.staging, settings.submissions);
    Intake intake{.notices = uploads.notices()};
    std::vector<Party> parties = form_parties(uploads, roster, intake.notices);
    UploadReader reader(settings, uploads.refusals(), parties);
    for (Party& party : parties) {
        const Collected collected = reader.collect(party);
        for (Student& student : party.members) {
            staging.stage(student, collected.choice);
            add_student(std::move(student), collected, intake);
        }
    }
    const auto has_status = [](const RosterRow& row) {
        return row.student.identities.contains("moodle") && !row.status.empty();
    };
    apply_moodle_status(std::any_of(roster.begin(), roster.end(), has_status) || gradebook.empty() ? roster : gradebook,
                        settings.zone, intake.students);
    staging.remove_all_but(intake.students);
    if (reader.has_trusted_dates()) {
        intake.notices.push_back(
            {"commit", "", "",
             "Commits were chosen by their dates, which students set themselves. To be sure of what was "
             "there at the deadline, record the hashes then, and list them in the roster's column `commit`."});
    }
    return intake;
}

}  // namespace

Intake take_in(const IntakeSettings& settings) {
    try {
        Intake intake = take_in_class(settings);
        std::sort(intake.students.begin(), intake.students.end(),
                  [](const Student& left, const Student& right) { return left.id < right.id; });
        std::stable_sort(intake.notices.begin(), intake.notices.end(),
                         [](const Notice& left, const Notice& right) { return left.student < right.student; });
        return intake;
    } catch (const fs::filesystem_error& error) {
        throw Error("cannot use " + printable(error.path1().string()) + ": " + error.code().message());
    }
}

const Student* find_student(const std::vector<Student>& students, const std::string& who) {
    const std::string wanted = comparable(who);
    std::vector<const Student*> matches;
    for (const Student& student : students) {
        if (student.id == who) return &student;
        const auto is_wanted = [&](const auto& identity) { return comparable(identity.second) == wanted; };
        if (comparable(student.id) == wanted ||
            std::any_of(student.identities.begin(), student.identities.end(), is_wanted))
            matches.push_back(&student);
    }
    return matches.size() == 1 ? matches[0] : nullptr;
}

std::vector<size_t> students_named(const std::vector<Student>& students, const std::string& who) {
    if (const Student* student = find_student(students, who)) return {static_cast<size_t>(student - students.data())};
    const std::string group = caseless(who);
    std::vector<size_t> members;
    for (size_t index = 0; index < students.size(); ++index) {
        if (!students[index].group.empty() && caseless(students[index].group) == group) members.push_back(index);
    }
    return members;
}

}  // namespace cugrade
