#include "grader/instructor/submissions/submissions.hpp"

#include <algorithm>
#include <utility>

#include "grader/instructor/submissions/copies.hpp"
#include "grader/instructor/submissions/work.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// Its faults are told when it is filled in. Here it only adds facts.
std::vector<RosterRow> rows_of_gradebook(const SubmissionSettings& settings) {
    try {
        return settings.gradebook.empty() ? std::vector<RosterRow>() : read_roster(settings.gradebook, settings.zone);
    } catch (const Error&) {
        return {};
    }
}

void set_deadlines(std::vector<StudentGroup>& groups, const SubmissionSettings& settings) {
    std::vector<Student> students;
    std::vector<StudentGroup*> group_of_student;
    for (StudentGroup& group : groups) {
        group.deadline = settings.deadline;
        std::ranges::copy(group.members, std::back_inserter(students));
        group_of_student.resize(students.size(), &group);
    }
    for (const auto& [who, until] : settings.extended_until) {
        for (const size_t index : students_named(students, who))
            group_of_student[index]->deadline = std::max(group_of_student[index]->deadline, {until});
    }
}

// "Section 2B" or "Tuesday", but not "Section 2 team 1".
bool is_name_of_section(const std::string& name) {
    std::vector<std::string> words = bare_words(name);
    std::erase_if(words, [](const std::string& word) { return word.size() <= 2 || leading_number(word) > 0; });
    return !words.empty() && std::ranges::all_of(words, [](const std::string& word) {
        return is_listed(
            word, "section sec lab tutorial recitation discussion seminar monday tuesday wednesday thursday friday");
    });
}

// The members of a lab section hand in different files, and those of a group seldom do. If half of those in groups seem
// to be in sections, the roster's column may name sections. Then no one gets the mark or the code of another.
void doubt_sections(std::vector<StudentGroup>& groups) {
    ptrdiff_t balance = 0;
    for (const StudentGroup& group : groups) {
        const Student& first = group.members[0];
        const bool differ =
            group.members.size() > 2 && std::ranges::any_of(first.assumptions, &Assumption::needs_decision);
        if (group.is_in_section || (group.members.size() > 1 && !group.parts.empty()))
            balance +=
                std::ssize(group.members) * (group.is_in_section || differ || is_name_of_section(first.group) ? 1 : -1);
    }
    for (StudentGroup& group : groups) {
        for (Student& student : group.members) {
            if (balance < 0 || !group.own_uploads.contains(student.id)) continue;
            const auto is_own = [&](size_t upload) { return group.own_uploads.at(student.id).contains(upload); };
            const Reading shared{student.files, "work of " + student.group};
            const size_t count = std::erase_if(student.files, [&](const auto& file) {
                return !file.second.uploads.empty() && std::ranges::none_of(file.second.uploads, is_own);
            });
            if (count == 0) continue;
            const std::string doubt =
                "They have work that only another member handed in, but `" + student.group +
                "` may be a section: many groups are large, have a section's name, or handed in different files.";
            const char* remedy = "If the roster's column `group` has sections, remove it.";
            student.assumptions.push_back({"unmatched", "", doubt, remedy, "leave it out", HoldsOn::Gain, {shared}});
        }
    }
}

Submissions read_class(const SubmissionSettings& settings) {
    const auto roster =
        settings.roster.empty() ? std::vector<RosterRow>() : read_roster(settings.roster, settings.zone);
    const auto gradebook = rows_of_gradebook(settings);
    CanvasUsers users;
    users.add(roster);
    users.add(gradebook);
    const Uploads uploads(settings, std::move(users));
    make_folder_for_copies(settings.staging, settings.submissions);
    Submissions all{.notices = uploads.notices};
    std::vector<StudentGroup> groups = form_groups(uploads, roster, all.notices);
    set_deadlines(groups, settings);
    const ExerciseMatcher matcher(settings);
    bool has_trusted_dates = false;
    for (StudentGroup& group : groups) {
        const Choice work = read_work(group, settings, matcher, uploads.refusals);
        has_trusted_dates |= group.deadline && group.commits.empty() && !group.members[0].commit.empty();
        for (Student& student : group.members) {
            write_copies(settings.staging, work, student);
            std::ranges::copy(uploads.assumptions, std::back_inserter(student.assumptions));
            for (const Notice& one : work.notices)
                all.notices.push_back({one.kind, student.id, one.exercise, one.message});
        }
    }
    doubt_sections(groups);
    for (StudentGroup& group : groups) std::ranges::move(group.members, std::back_inserter(all.students));
    const bool has_status = std::ranges::any_of(roster, [](const RosterRow& row) { return !row.status.empty(); });
    apply_moodle_status(has_status || gradebook.empty() ? roster : gradebook, settings.zone, all.students);
    remove_copies_of_others(settings.staging, all.students);
    if (has_trusted_dates) {
        all.notices.push_back(
            {"commit", "", "",
             "Commits were chosen by their dates, which students set themselves. To be sure of what was "
             "there at the deadline, record the hashes then, and list them in the roster's column `commit`."});
    }
    std::ranges::sort(all.students, {}, &Student::id);
    std::ranges::stable_sort(all.notices, {}, &Notice::student);
    return all;
}

}  // namespace

Submissions read_submissions(const SubmissionSettings& settings) {
    try {
        return read_class(settings);
    } catch (const fs::filesystem_error& error) {
        throw Error("cannot use " + printable(error.path1().string()) + ": " + error.code().message());
    }
}

const Student* find_student(const std::vector<Student>& students, const std::string& who) {
    const std::string wanted = comparable(who);
    const auto is_wanted = [&](const auto& identity) { return comparable(identity.second) == wanted; };
    std::vector<const Student*> matches;
    for (const Student& student : students) {
        if (student.id == who) return &student;
        if (comparable(student.id) == wanted || std::ranges::any_of(student.identities, is_wanted))
            matches.push_back(&student);
    }
    return matches.size() == 1 ? matches[0] : nullptr;
}

std::vector<size_t> students_named(const std::vector<Student>& students, const std::string& who) {
    if (const Student* student = find_student(students, who)) return {static_cast<size_t>(student - students.data())};
    std::vector<size_t> members;
    for (size_t index = 0; index < students.size(); ++index) {
        if (!students[index].group.empty() && caseless(students[index].group) == caseless(who))
            members.push_back(index);
    }
    return members;
}

}  // namespace cugrade
