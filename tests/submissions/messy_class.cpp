#include "tests/submissions/messy_class.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "tests/submissions/packing.hpp"

namespace cugrade {
namespace {

using Entries = std::vector<Packed>;

struct Work {
    const Exercise* exercise;
    std::string text;
    std::string other_text;  // Another answer to the same exercise.
};

// One student's uploads in the making. A mess concerns all their files, or the first exercise's.
struct Submitter {
    MessyStudent& student;
    std::vector<Work> works;
    Entries uploads;

    const Work& first() const { return works[0]; }
    std::string first_name() const { return first().exercise->id + ".cu"; }

    // {0} is the id, {1} the folder's name, {2} the id with underscores and {3} the id in capitals.
    Entries named(std::string_view pattern, size_t from = 0) const {
        Entries entries;
        for (size_t index = from; index < works.size(); ++index) {
            const Exercise& exercise = *works[index].exercise;
            std::string capitals = exercise.id;
            for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
            entries.push_back({fmt::format(fmt::runtime(pattern), exercise.id, exercise.name,
                                           replace_all(exercise.id, "-", "_"), capitals),
                               works[index].text});
        }
        return entries;
    }
    void upload(const Entries& entries) { uploads.insert(uploads.end(), entries.begin(), entries.end()); }
    void upload_packed(const std::string& extension, Entries entries, const Entries& more = {}) {
        entries.insert(entries.end(), more.begin(), more.end());
        uploads.push_back({"lab1" + extension, pack(entries, extension)});
    }
    void upload_the_others() { upload(named("{0}.cu", 1)); }

    void expect(const std::string& kind, const std::string& exercise = "") { student.notices.emplace(kind, exercise); }
    void expect_undecided(const std::string& kind, size_t count) {
        for (size_t index = 0; index < count; ++index) {
            const std::string& id = works[index].exercise->id;
            student.graded.erase(id);
            student.undecided.insert(id);
            expect(kind, id);
        }
        if (kind == "refused") expect(kind);
    }
};

struct Mess {
    const char* name;
    std::function<void(Submitter&)> make;
};

Mess loose(const char* name, const char* pattern) {
    return {name, [pattern](Submitter& submitter) { submitter.upload(submitter.named(pattern)); }};
}

Mess packed(const char* name, const char* extension, const char* pattern) {
    return {name, [extension, pattern](Submitter& submitter) {
                submitter.upload_packed(extension, submitter.named(pattern));
            }};
}

void hand_in_course_copy(Submitter& submitter) {
    Entries rest = {{"course/build/" + submitter.first_name(), submitter.first().other_text}};
    for (const Work& work : submitter.works) {
        const std::string folder = "course/exercises/" + work.exercise->name;
        rest.push_back({folder + "/spec.yaml", "format: 1\ntitle: Full marks\n"});
        rest.push_back({folder + "/serial.cpp", "void solve() {}\n"});
        rest.push_back({folder + "/.stub.cu", work.text});
        rest.push_back({folder + "/kernel.cu~", work.other_text});
        rest.push_back({"course/solutions/" + work.exercise->name + "/kernel.cu", work.other_text});
    }
    submitter.upload_packed(".zip", submitter.named("course/exercises/{1}/kernel.cu"), rest);
}

void hand_in_from_a_mac(Submitter& submitter) {
    Entries forks = submitter.named(
        "__MACOSX/U\xcc\x88"
        "bung/._{0}.cu");
    for (Packed& fork : forks) fork.bytes = std::string("\0\5\26\7\0\2\0\0Mac OS X", 16);
    submitter.upload_packed(".zip",
                            submitter.named("U\xcc\x88"
                                            "bung/{0}.cu"),
                            forks);
}

std::vector<Mess> harmless_messes() {
    return {
        loose("plain", "{0}.cu"),
        loose("resubmitted", "{0}-2.cu"),
        loose("resubmitted eight times", "{0}-3f2504e0-4f89-41d3-9a0c-0305e82c3301.cu"),
        loose("downloaded twice", "{0} (1)-1.cu"),
        loose("capitals", "{3}.CU"),
        loose("underscores", "{2}.cu"),
        loose("numbered", "{1}.cu"),
        loose("saved by Notepad", "{0}.cu-1.txt"),
        packed("extra folders", ".zip", "lab 1/final/src/{0}.cu"),
        packed("backslashes", ".zip", "lab1\\{1}\\kernel.cu"),
        packed("a legacy code page", ".zip",
               "\x9a"
               "bung/{0}.cu"),
        packed("a Chinese folder", ".7z", "作业/{0}.cu"),
        packed("tar.gz", ".tar.gz", "./exercises/{1}/kernel.cu"),
        packed("tar.xz", ".tar.xz", "{0}/kernel.cu"),
        {"a copy of the course", hand_in_course_copy},
        {"a Mac", hand_in_from_a_mac},
        {"an archive in an archive",
         [](Submitter& submitter) {
             submitter.upload_packed(".zip", {{"inner.tar.bz2", pack(submitter.named("{0}.cu"), ".tar.bz2")}});
         }},
        {"the same file twice",
         [](Submitter& submitter) {
             submitter.upload(submitter.named("{0}.cu"));
             submitter.upload(submitter.named("{0}-1.cu"));
         }},
        {"a stub beside the answer",
         [](Submitter& submitter) {
             submitter.upload(submitter.named("{0}.cu"));
             submitter.upload_packed(".zip", {{submitter.first().exercise->name + "/kernel.cu",
                                               read_file(submitter.first().exercise->stub())}});
         }},
        {"late, with a report",
         [](Submitter& submitter) {
             submitter.upload(submitter.named("{0}.cu"));
             submitter.upload({{"report.pdf", "%PDF-1.4"}});
             submitter.student.marked_late = true;
         }},
    };
}

Mess unreadable(const char* name, const std::function<std::string(const Entries&)>& make_zip) {
    return {name, [make_zip](Submitter& submitter) {
                submitter.upload({{"lab1.zip", make_zip(submitter.named("{0}.cu"))}});
                submitter.expect_undecided("refused", submitter.works.size());
            }};
}

std::vector<Mess> troubling_messes() {
    return {
        {"two that differ",
         [](Submitter& submitter) {
             submitter.upload(submitter.named("{0}.cu"));
             submitter.upload({{submitter.first().exercise->id + "-1.cu", submitter.first().other_text}});
             submitter.expect_undecided("ambiguous", 1);
         }},
        {"one missing",
         [](Submitter& submitter) {
             submitter.upload_the_others();
             submitter.student.graded.erase(submitter.first().exercise->id);
             submitter.expect("missing", submitter.first().exercise->id);
         }},
        {"a name that says nothing",
         [](Submitter& submitter) {
             submitter.upload_the_others();
             submitter.upload({{"homework.cu", submitter.first().text}});
             submitter.expect_undecided("unmatched", 1);
         }},
        {"their name in the file's",
         [](Submitter& submitter) {
             submitter.upload_the_others();
             submitter.upload({{"student_" + submitter.first_name(), submitter.first().text}});
             submitter.expect("assumed", submitter.first().exercise->id);
         }},
        {"a link to the solution",
         [](Submitter& submitter) {
             submitter.upload_packed(
                 ".tar", submitter.named("{0}.cu", 1),
                 {{submitter.first_name(), fs::absolute(submitter.first().exercise->reference()), EntryType::Link}});
             submitter.expect_undecided("refused", 1);
         }},
        {"a path that escapes",
         [](Submitter& submitter) {
             submitter.upload_packed(".zip", submitter.named("{0}.cu", 1),
                                     {{"../" + submitter.first_name(), submitter.first().text}});
             submitter.expect_undecided("refused", 1);
         }},
        {"only an address",
         [](Submitter& submitter) {
             submitter.upload({{"link.html", "<a href=\"https://example.edu/lab1\">Lab 1</a>"}});
             submitter.expect_undecided("unmatched", submitter.works.size());
         }},
        unreadable("encrypted",
                   [](const Entries& entries) { return pack(entries, ".zip", "zip:encryption=zipcrypt"); }),
        unreadable("cut short", [](const Entries& entries) { return pack(entries).substr(0, 200); }),
        unreadable("a bomb",
                   [](Entries entries) {
                       entries.push_back({"zeros.bin", std::string(size_t{65} << 20, '\0')});
                       return pack(entries);
                   }),
    };
}

struct MessyName {
    const char* sortable;
    const char* in_download;
};

constexpr std::array<MessyName, 7> kMessyNames = {{{"Student, Example", "studentexample"},
                                                   {"Étudiant, Exemple", "étudiantexemple"},
                                                   {"学生, 示例", "学生示例"},
                                                   {"Student_B, Example", "student_bexample"},
                                                   {"=Student(), <b>Example", "studentbexample"},
                                                   {"O'Student, Ex-Ample", "ostudentexample"},
                                                   {"Студент, Пример", "студентпример"}}};

std::vector<Work> works_for(MessyStudent& student, size_t turn, const Course& course,
                            const std::map<std::string, std::vector<fs::path>>& files) {
    std::vector<Work> works;
    for (const auto& [id, paths] : files) {
        if (files.size() < 2 || paths.size() < 2)
            throw Error("a messy class takes two exercises or more, with two files or more for each");
        student.graded[id] = paths[turn % paths.size()];
        works.push_back({&course.find(id), read_file(student.graded[id]), read_file(paths[(turn + 1) % paths.size()])});
    }
    std::rotate(works.begin(), works.begin() + static_cast<ptrdiff_t>(turn % works.size()), works.end());
    return works;
}

}  // namespace

MessyClass write_messy_class(const fs::path& folder, const Course& course, const std::vector<LabelledFile>& files) {
    constexpr size_t kSubmitters = 60;
    constexpr size_t kAbsentees = 2;
    std::map<std::string, std::vector<fs::path>> files_by_exercise;
    for (const LabelledFile& labelled : files) files_by_exercise[labelled.exercise].push_back(labelled.file);
    const std::vector<Mess> harmless = harmless_messes();
    const std::vector<Mess> troubling = troubling_messes();

    MessyClass messy{folder / "submissions.zip", folder / "gradebook.csv"};
    std::string roster = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (55123)\n    Points Possible,,,,,10\n";
    Entries download;
    for (size_t turn = 0; turn < kSubmitters + kAbsentees; ++turn) {
        const MessyName& name = kMessyNames[turn % kMessyNames.size()];
        MessyStudent& student = messy.students.emplace_back();
        student.canvas_id = std::to_string(4001 + turn);
        student.id = fmt::format("{}_{}", name.in_download, student.canvas_id);
        roster += fmt::format("\"{0}\",{1},{2:04},s{2:03},GPU-01,\n", name.sortable, student.canvas_id, turn + 1);
        if (turn >= kSubmitters) {
            student.mess = "absent";
            student.submitted = false;
            student.notices.emplace("missing", "");
            continue;
        }
        const Mess& mess = turn < troubling.size() ? troubling[turn] : harmless[turn % harmless.size()];
        student.mess = mess.name;
        Submitter submitter{student, works_for(student, turn, course, files_by_exercise)};
        mess.make(submitter);
        for (const Packed& upload : submitter.uploads) {
            const std::string attachment =
                upload.path == "link.html" ? "" : fmt::format("{}_", 778000 + download.size());
            download.push_back({fmt::format("{}_{}{}_{}{}", name.in_download, student.marked_late ? "LATE_" : "",
                                            student.canvas_id, attachment, upload.path),
                                upload.bytes});
        }
    }
    write_file(messy.zip, pack(download));
    write_file(messy.roster, roster);
    return messy;
}

}  // namespace cugrade
