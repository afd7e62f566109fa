// Which assignment and which students an earlier run had.
#include <algorithm>

#include "grader/instructor/marks/marking.hpp"
#include "grader/instructor/submissions/group_work.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

std::vector<std::string> numbers_in(const std::string& title) {
    std::vector<std::string> numbers = split(title, ' ');
    for (std::string& word : numbers) std::erase_if(word, [](char letter) { return letter < '0' || letter > '9'; });
    std::erase(numbers, "");
    return numbers;
}

// As when a roster has been added, and a group's folder has been replaced by its members.
bool has_another_id_now(const std::string& id, const std::vector<Student>& students) {
    const std::string start = replace_all(id, " ", "_");
    const auto is_from_that_folder = [&](const auto& file) {
        const std::string origin = replace_all(file.second.origin, " ", "_");
        return origin.starts_with(start) && origin.find_first_of("/@._", start.size()) == start.size();
    };
    const Student* same = find_student(students, id);
    return (same != nullptr && same->submitted) || std::ranges::any_of(students, [&](const Student& student) {
               return !student.group.empty() && std::ranges::any_of(student.files, is_from_that_folder);
           });
}

void add_former_students(History& history, const std::vector<Override>& overrides, std::vector<Student>& students) {
    std::set<std::string> accounted_for;
    for (const Student& student : students) accounted_for.insert(student.id);
    for (const Override& entry : overrides) {
        const bool is_new = !history.overrides.contains(override_key(entry.who, entry));
        if (is_new && entry.action == Override::Action::Confirm && entry.exercise.empty())
            accounted_for.insert(entry.who);
    }
    std::vector<Student> former;
    for (const auto& [id, past] : history.students) {
        if (past.has_handed_in && !accounted_for.contains(id) && !has_another_id_now(id, students))
            former.push_back({.id = id, .name = id, .submitted = false});
    }
    if (former.empty()) return;
    const std::string doubt =
        "They handed in nothing here, but could be a student of an earlier run, such as " + former[0].id + ".";
    // With no upload, a student has the roster's id, which may not be the one that their upload had.
    for (Student& student : students) {
        if (student.submitted || !student.assumptions.empty() || history.students[student.id].has_handed_in) continue;
        student.assumptions.push_back({"regrade", "", doubt, kGradeAllDownloads, "give a zero", HoldsOn::Zero});
    }
    students.insert(students.end(), former.begin(), former.end());
    std::ranges::sort(students, {}, &Student::id);
}

// A platform may rename a file that is handed in again, so any new document of the same type replaces an earlier one.
void add_earlier_documents(Student& student, const std::vector<Document>& earlier, const fs::path& folder) {
    const auto type_of = [](const Document& one) { return fs::path(one.origin).extension(); };
    for (Document document : earlier) {
        const fs::path type = type_of(document);
        const auto is_it = [&](const Document& one) {
            return one.origin == document.origin || one.sha256 == document.sha256;
        };
        if (std::ranges::count(student.documents, type, type_of) >= std::ranges::count(earlier, type, type_of) ||
            std::ranges::any_of(student.documents, is_it))
            continue;
        if (!document.file.empty()) document.file = folder / document.file;
        student.documents.push_back(document);
        if (!student.submitted) continue;  // All their work is absent, which has a hold of its own.
        const std::string doubt = "An earlier run had " + document.origin + ", but these submissions do not.";
        student.assumptions.push_back({"regrade", "", doubt, kGradeAllDownloads, "use the copy that the report links"});
        student.assumptions.back().is_of_total = true;
    }
}

}  // namespace

void refuse_other_assignment(const History& history, const Policy& policy, const fs::path& folder) {
    std::set<std::string> earlier;
    for (const auto& [id, past] : history.students) {
        for (const auto& [part, mark] : past.marks) {
            if (!mark.inputs.file.empty()) earlier.insert(part);
        }
    }
    std::set<std::string> now(policy.left_out.begin(), policy.left_out.end());
    for (const AssignedExercise& assigned : policy.exercises) now.insert(assigned.exercise.id);
    const bool share_an_exercise =
        std::ranges::any_of(now, [&](const std::string& id) { return earlier.contains(id); });
    // A title may be corrected, and an exercise added or dropped, but not both at once.
    const bool is_retitled = !history.title.empty() && policy.has_title && history.title != policy.title;
    const bool is_renumbered =
        !numbers_in(history.title).empty() && numbers_in(history.title) != numbers_in(policy.title);
    if (earlier.empty() || (share_an_exercise && !(is_retitled && (earlier != now || is_renumbered)))) return;
    const std::string title = history.title.empty() ? "" : history.title + ", with ";
    throw Error(printable(folder.string() + " holds the marks of another assignment: " + title +
                          join({earlier.begin(), earlier.end()}, ", ") +
                          ". This run would replace them. Choose another folder with --out."));
}

void follow_new_names(History& history, const std::vector<Student>& students) {
    const auto number_in = [](const std::string& id) { return id.substr(id.rfind('_') + 1); };
    std::set<std::string_view> present;
    for (const Student& student : students) present.insert(student.id);
    std::multimap<std::string, std::string> absent_by_number;
    for (const auto& [id, past] : history.students) {
        if (!present.contains(id) && contains(id, "_")) absent_by_number.emplace(number_in(id), id);
    }
    for (const Student& student : students) {
        const std::string number = number_in(student.id);
        if (number.empty() || history.students.contains(student.id) || absent_by_number.count(number) != 1) continue;
        const std::string old_id = absent_by_number.find(number)->second;
        // On Moodle, a group may have the same number.
        const bool is_similar = could_be_one_person({old_id.substr(0, old_id.rfind('_')), student.name});
        if (student.identity("canvas") != number && !(student.identity("moodle") == number && is_similar)) continue;
        absent_by_number.erase(number);
        history.students[student.id] = std::move(history.students.extract(old_id).mapped());
    }
}

void add_absent_work(const Policy& policy, const std::vector<Override>& overrides, const fs::path& folder,
                     Submissions& submitted) {
    History history = load_history(folder);
    follow_new_names(history, submitted.students);
    add_former_students(history, overrides, submitted.students);
    for (Student& student : submitted.students) {
        if (!policy.manual.empty()) add_earlier_documents(student, history.students[student.id].documents, folder);
    }
}

}  // namespace cugrade
