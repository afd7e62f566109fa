#include "grader/intake/intake.hpp"

#include <algorithm>

#include "grader/intake/choice.hpp"
#include "grader/intake/staging.hpp"
#include "grader/intake/unicode.hpp"
#include "grader/intake/upload_reader.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

Choice choice_for(const Party& party, const Collected& collected, const IntakeSettings& settings,
                  const Claims& claims) {
    Choice choice = party.uploads.empty() ? Choice() : choose_files(collected.bundle.items(), settings, claims);
    if (party.is_in_doubt) {
        for (const Exercise* exercise : settings.exercises) choice.undecided.push_back(exercise->id);
    }
    choice.notices.insert(choice.notices.begin(), collected.notices.begin(), collected.notices.end());
    return choice;
}

void add_student(Student student, const Collected& collected, const Choice& choice, Intake& intake) {
    student.undecided = choice.undecided;
    if (collected.commit) {
        student.commit = collected.commit->hash;
        student.submitted_at = student.submitted_at.value_or(collected.commit->time);
    }
    for (const Notice& notice : choice.notices)
        intake.notices.push_back({notice.kind, student.id, notice.exercise, notice.message});
    intake.students.push_back(std::move(student));
}

Intake take_in_class(const IntakeSettings& settings) {
    const std::vector<RosterRow> roster =
        settings.roster.empty() ? std::vector<RosterRow>() : read_roster(settings.roster, settings.zone);
    const Uploads uploads(settings);
    const Staging staging(settings.staging, settings.submissions);
    Intake intake{.notices = uploads.notices()};
    std::vector<Party> parties = form_parties(uploads, roster, intake.notices);
    const Claims claims(settings);
    UploadReader reader(settings, uploads.refusals(), parties);
    for (Party& party : parties) {
        const Collected collected = reader.collect(party);
        const Choice choice = choice_for(party, collected, settings, claims);
        for (Student& student : party.members) {
            staging.stage(student, choice.answers);
            add_student(std::move(student), collected, choice, intake);
        }
    }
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
