#include "tests/submissions/class_folder.hpp"

namespace cugrade {
namespace {

// Gives the same entries as a folder, an archive, and an archive or a folder with one folder more.
void in_every_form(const std::vector<Packed>& entries, const std::function<void(ClassFolder&)>& check) {
    std::vector<Packed> wrapped = entries;
    for (Packed& entry : wrapped) entry.path = "export/" + entry.path;
    wrapped.push_back({"__MACOSX/._export", "x"});
    wrapped.push_back({"notes.txt", "x"});
    for (const std::string& archive :
         {std::string(), pack(entries), pack(wrapped), pack(wrapped, ".tar.gz"), pack(entries, ".7z")}) {
        ClassFolder folder;
        if (archive.empty())
            folder.put(entries);
        else
            folder.download(archive);
        check(folder.read());
    }
}

const std::string kMetadata = R"(---
submission_1:
  :submitters:
  - :name: Student 1
    :sid: '0042'
    :email: s1@example.edu
  - :name: !binary |-
      w4lsw6h2ZSAy
    :sid:
    :email: s2@example.edu
  :created_at: &1 2026-10-02 16:15:00.123456000 Z
  :results:
    output: 'a test printed
      :submitters: [ "

'
  :history:
  - :created_at: 2026-10-01 08:00:00.000000000 Z
submission_2:
  :submitters:
  - :name: Student 3
    :email: s3@example.edu
  :created_at: 2026-10-02 09:15:00.000000000 -07:00
submission_3:
  :submitters: [
)";

}  // namespace

TEST_CASE("a folder or an archive for each student") {
    in_every_form({{"s1/vector-add.cu", kWork},
                   {"build/matmul.cu", kWork},
                   {"=é x/report.pdf", ""},
                   {"s4.tar.gz", pack({{"vector-add.cu", kOtherWork}}, ".tar.gz")},
                   {"marks_2026_10_02.csv", ""},
                   {".DS_Store", ""}},
                  [](ClassFolder& folder) {
                      CHECK(folder.ids() == "=é x build s1 s4");
                      CHECK(folder.graded("s1") == kWork);
                      CHECK(folder.student("s1").files.at("vector-add").origin == "s1/vector-add.cu");
                      CHECK(folder.graded("build", "matmul") == kWork);
                      CHECK(folder.graded("s4") == kOtherWork);
                      CHECK(folder.graded("=é x") == "undecided");
                      CHECK_SAYS(folder.notices(""), "unmatched: marks_2026_10_02.csv is no one's");
                  });
}

TEST_CASE("a class of one is not taken for a folder around a class") {
    ClassFolder folder;
    folder.put({{"s1/a/vector-add.cu", kWork}, {"s1/b/matmul.cu", kWork}});
    CHECK(folder.read().ids() == "s1");
    folder.download(pack({{"s1/vector-add.cu", kWork}}));
    CHECK(folder.read().ids() == "s1");
}

TEST_CASE("for one exercise, a file for each student") {
    ClassFolder folder({"vector-add"});
    folder.put({{"s1.cu", kWork}, {"s2.cu", kOtherWork}});
    CHECK(folder.read().graded("s2") == kOtherWork);
    CHECK(folder.submissions.notices.empty());
}

TEST_CASE("Canvas") {
    in_every_form({{"a_b_4021_77_02_vector_add.cu", kWork},
                   {"a_b_LATE_4021_78_matmul.cu", kWork},
                   {"a_b_4022_79_vector-add.cu", kOtherWork},
                   {"LATE_anon_x7Qz1_80_vector-add.cu", kWork},
                   {"late_4023_text.html", ""},
                   {"_4024_81_vector-add.cu", kWork},
                   {"_4024_82_._vector-add.cu", "x"}},
                  [](ClassFolder& folder) {
                      CHECK(folder.ids() == "_4024 a_b_4021 a_b_4022 anon_x7Qz1 late_4023");
                      CHECK(folder.graded("4021") == kWork);
                      CHECK(folder.graded("4022") == kOtherWork);
                      CHECK(folder.graded("4023") == "undecided");
                      CHECK(folder.graded("4024") == kWork);
                      CHECK(folder.student("4021").punctuality == Punctuality::Late);
                      CHECK(folder.student("anon_x7Qz1").punctuality == Punctuality::Late);
                      CHECK(folder.student("4023").punctuality == Punctuality::OnTime);
                  });
}

TEST_CASE("a download is found alone in a folder, and is no student beside its own files") {
    const std::vector<Packed> entries = {{"a_1_10_vector-add.cu", kWork}};
    ClassFolder folder;
    folder.put({{"submissions.zip", pack(entries)}, {"gradebook.csv", ""}});
    CHECK(folder.read().ids() == "a_1");
    folder.put(entries);
    CHECK(folder.read().ids() == "a_1");
    CHECK(folder.graded("a_1") == kWork);
    CHECK(!contains(folder.notices(""), "submissions.zip"));
}

TEST_CASE("Moodle") {
    in_every_form({{"E\xcc\x81le\xcc\x80ve A_81_assignsubmission_file/lab/vector-add.cu", kWork},
                   {"E\xcc\x81le\xcc\x80ve A_81_assignsubmission_onlinetext/onlinetext.html", ""},
                   {"Student B_82_assignsubmission_file_/vector-add.cu", kOtherWork},
                   {"Student B_83_assignsubmission_file_vector_add.cu", kWork}},
                  [](ClassFolder& folder) {
                      CHECK(folder.ids() == "Student_B_82 Student_B_83 Élève_A_81");
                      CHECK(folder.student("81").name == "Élève A");
                      CHECK(folder.graded("81") == kWork);
                      CHECK(folder.graded("81", "matmul") == "undecided");
                      CHECK(folder.graded("82") == kOtherWork);
                      CHECK(folder.graded("82", "matmul") == "missing");
                      CHECK(folder.graded("83") == kWork);
                  });
}

TEST_CASE("Gradescope") {
    in_every_form({{"submission_metadata.yml", kMetadata},
                   {"submission_1/vector-add.cu", kWork},
                   {"submission_3/vector-add.cu", kWork},
                   {"submission_4/vector-add.cu", kWork}},
                  [](ClassFolder& folder) {
                      CHECK(folder.ids() == "s1@example.edu s2@example.edu s3@example.edu submission_3 submission_4");
                      CHECK(folder.graded("0042") == kWork);
                      CHECK(folder.graded("s2@example.edu") == kWork);
                      CHECK(folder.student("s2@example.edu").name == "Élève 2");
                      CHECK(folder.student("s2@example.edu").group == "with s1@example.edu");
                      for (const char* who : {"0042", "s3@example.edu"})
                          CHECK(iso_time(folder.student(who).submitted_at.value_or(0)) == "2026-10-02T16:15:00Z");
                      CHECK(folder.graded("s3@example.edu") == "undecided");
                      CHECK_SAYS(folder.notices("submission_3"), "is of no use");
                      CHECK_SAYS(folder.notices("submission_4"), "does not say whose");
                  });
}

TEST_CASE("Blackboard") {
    in_every_form({{"Lab_1_a_one_attempt_2026-10-01-08-00-00_vector-add.cu", kOtherWork},
                   {"Lab_1_a_one_attempt_2026-10-02-16-15-00.txt", ""},
                   {"Lab_1_a_one_attempt_2026-10-02-16-15-00_vector-add.cu", kWork},
                   {"Lab_1_b_one_attempt_2026-10-02-10-00-00.txt", ""},
                   {"Lab_1_c_one_attempt_2026-10-02-16-15-00_vector-add.cu", kWork},
                   {"Lab_1_c_one_attempt_2026-10-02-16-20-00_report.pdf", ""}},
                  [](ClassFolder& folder) {
                      CHECK(folder.ids() == "a_one b_one c_one");
                      CHECK(folder.graded("c_one") == "undecided");
                      CHECK(folder.others("c_one") == Texts{kWork + " at 2026-10-02T16:15:00Z", kWork});
                      CHECK(folder.others("c_one", "matmul").empty());
                      CHECK(folder.graded("a_one") == kWork);
                      CHECK(folder.others("a_one").at(0) == kOtherWork + " at 2026-10-01T08:00:00Z");
                      CHECK(iso_time(folder.student("a_one").submitted_at.value_or(0)) == "2026-10-02T16:15:00Z");
                      CHECK_SAYS(folder.notices("a_one"), "there is an earlier one, of 2026-10-01T08:00:00Z");
                      CHECK(folder.graded("b_one") == "undecided");
                  });
}

TEST_CASE("work that was handed in again has its first time, and the attempts between are still compared") {
    ClassFolder folder({"vector-add"});
    folder.put({{"Lab_a_attempt_2026-10-01-08-00-00_vector-add.cu", kWork},
                {"Lab_a_attempt_2026-10-02-08-00-00_vector-add.cu", kOtherWork},
                {"Lab_a_attempt_2026-10-03-08-00-00_vector-add.cu", kWork}});
    CHECK(iso_time(folder.read().student("a").submitted_at.value_or(0)) == "2026-10-01T08:00:00Z");
    CHECK(folder.others("a").at(0) == kOtherWork + " at 2026-10-02T08:00:00Z");
    folder.put({{"Lab_a_attempt_2026-10-03-08-00-00_report.pdf", "%PDF"}});
    folder.settings.reads_documents = true;
    CHECK(iso_time(folder.read().student("a").submitted_at.value_or(0)) == "2026-10-03T08:00:00Z");
}

TEST_CASE("odd names give ids that are distinct and safe") {
    ClassFolder folder;
    for (const std::string& name :
         {std::string("a\nb"), std::string("a b"), std::string("\xe9"), std::string("é"), std::string(255, 'x')})
        folder.put({{name + "/vector-add.cu", kWork}});
    REQUIRE(folder.read().submissions.students.size() == 5);
    for (const Student& student : folder.submissions.students) {
        CHECK(printable(student.id) == student.id);
        CHECK(!contains(student.id, "\n"));
        CHECK_NOTHROW(write_file(folder.path(student.id + ".json"), ""));
        CHECK(folder.graded(student.id) == kWork);
    }
}

TEST_CASE("what is no class is an error that says so") {
    ClassFolder folder;
    CHECK_SAYS(folder.error(), "class does not exist");
    folder.put({{"vector-add.cu", kWork}});
    CHECK_SAYS(folder.error(), "holds no submission");
    folder.put({{"exercises/02-vector-add/kernel.cu", kWork}});
    CHECK_SAYS(folder.error(), "is one copy of the course, not a class");
    const std::string whole = pack({{"s1/vector-add.cu", kWork}, {"s2/vector-add.cu", kWork}});
    folder.download(whole.substr(0, whole.size() / 2));
    CHECK_SAYS(folder.error(), "cut short");
}

TEST_CASE("names that only look like Canvas's join no two students, and lose none") {
    const std::string work = pack({{"vector-add.cu", kWork}});
    in_every_form({{"lab_1_1001_a.zip", work}, {"lab_1_1002_b.zip", work}, {"lab_01_1003_c.zip", work}},
                  [](ClassFolder& folder) { CHECK(folder.ids() == "lab_01_1003_c lab_1_1001_a lab_1_1002_b"); });
    in_every_form(
        {{"s1.zip", pack({{"lab_1_1001_vector-add.cu", kWork}})}, {"s2.zip", work}, {"lab_1_1003_c.zip", work}},
        [](ClassFolder& folder) {
            CHECK(folder.ids() == "lab_1_1003_c s1 s2");
            CHECK(folder.graded("s1") == kWork);
        });

    ClassFolder folder;
    folder.put({{"lab_1_1001_a.zip", work}, {"lab_1_1002_b.zip", work}, {"1003.zip", work}});
    folder.roster("id\n1001\n1003\n1004\n");
    CHECK(folder.read().graded("1001") == "undecided");
    CHECK_SAYS(folder.notices("1004"), "lab_1_1001_a is no one's for sure, and could be theirs");
    folder.put({{"other_2_1005_c.zip", work}});
    CHECK_SAYS(folder.read().notices("lab_1"), "2 files are taken for this one student's");
}

TEST_CASE("a Canvas group's name may end in a number, and a file's name may start with one") {
    ClassFolder folder({"vector-add"});
    folder.put({{"team_1_4021_778812_kernel.cu", kWork},
                {"team_2_LATE_4023_778813_kernel.cu", kWork},
                {"a_4024_778814_20230001_vector_add.cu", kWork},
                {"class_2026_4025_778815_kernel.cu", kWork}});
    CHECK(folder.read().ids() == "a_4024 class_2026 team_1_4021 team_2_4023");
    CHECK(folder.student("4023").punctuality == Punctuality::Late);
    folder.roster("canvas,name,group\n4021,A,Team_1\n4023,B,Team_2\n4024,A,\n4025,D,Class_2026\n");
    CHECK(folder.read().ids() == "a_4024 class_2026_4025 team_1_4021 team_2_4023");
}

TEST_CASE("one Canvas student may hand in two archives") {
    ClassFolder folder;
    folder.put({{"a_4001_778812_part1.zip", pack({{"vector-add.cu", kWork}})},
                {"a_4001_778813_part2.zip", pack({{"matmul.cu", kWork}})}});
    CHECK(folder.read().ids() == "a_4001");
    CHECK(folder.graded("4001") == kWork);
    CHECK(folder.graded("4001", "matmul") == kWork);
}

TEST_CASE("several downloads in one folder are one class") {
    const std::vector<Packed> first = {{"a_4001_10_vector-add.cu", kWork}, {"b_4002_11_vector-add.cu", kWork}};
    const std::vector<Packed> late = {{"b_LATE_4002_12_vector-add.cu", kOtherWork}};
    ClassFolder folder({"vector-add"});
    SUBCASE("packed") { folder.put({{"first.zip", pack(first)}, {"late.zip", pack(late)}}); }
    SUBCASE("one beside the other's files") {
        folder.put(first);
        folder.put({{"late/" + late[0].path, kOtherWork}});
    }
    CHECK(folder.read().ids() == "a_4001 b_4002");
    CHECK(folder.graded("4001") == kWork);
    CHECK(folder.graded("4002") == "undecided");
    CHECK(folder.student("4002").punctuality == Punctuality::Late);
}

TEST_CASE("a second folder or archive with a student's name makes no second student in silence") {
    for (const std::string copy : {"s1 (1).zip", "s1_late.zip", "S1.zip", "s1-v2.zip"}) {
        ClassFolder folder({"vector-add"});
        folder.put(
            {{"s1/vector-add.cu", kWork}, {copy, pack({{"vector-add.cu", kOtherWork}})}, {"s11/vector-add.cu", kWork}});
        CHECK_SAYS(folder.read().notices("s1"), "could be two submissions of one student");
        CHECK(folder.graded("s1") == "undecided");
        CHECK(folder.graded("s11") == kWork);
    }
    ClassFolder folder({"vector-add"});
    folder.put({{"li/vector-add.cu", kWork}, {"li-2/vector-add.cu", kOtherWork}});
    folder.roster("id\nli\nli-2\n");
    CHECK(folder.read().graded("li") == kWork);
    folder.put({{"li second try/vector-add.cu", kOtherWork}});
    CHECK_SAYS(folder.read().notices("li"), "li second try is no one's for sure");
}

TEST_CASE("work that lies only where files are not read is no zero") {
    in_every_form({{"s1/.lab/vector-add.cu", kWork}, {"s2/build/a/b/kernel.cu", kWork}, {"s3/.vscode/a.cu", kWork}},
                  [](ClassFolder& folder) {
                      for (const char* id : {"s1", "s2"}) CHECK(folder.graded(id) == "undecided");
                      CHECK(folder.graded("s3") == "missing");
                  });
}

TEST_CASE("documents are kept only where a person marks a part") {
    in_every_form(
        {{"a_4001_10_vector-add.cu", kWork},
         {"a_4001_11_lab.zip", pack({{"notes.txt", "notes"}, {"x/report.pdf", "%PDF"}, {"CMakeLists.txt", "x"}})},
         {"b_4002_text.html", "<script>"}},
        [](ClassFolder& folder) {
            CHECK(folder.student("4001").documents.empty());
            folder.settings.reads_documents = true;
            const std::vector<Document>& documents = folder.read().student("4001").documents;
            REQUIRE(documents.size() == 2);
            CHECK(read_file(documents[0].file) == "%PDF");
            CHECK(read_file(documents[1].file) == "notes");
            const fs::path typed = folder.student("4002").documents.at(0).file;
            CHECK(typed.extension() == ".txt");
            CHECK(read_file(typed) == "<script>");
        });
}

TEST_CASE("an archive on Canvas may be named for a student's number, though a date is not Canvas's name") {
    const std::string work = pack({{"vector-add.cu", kWork}});
    in_every_form({{"a_1_10_20230001.zip", work}, {"b_LATE_2_11_20230002.zip", work}},
                  [](ClassFolder& folder) { CHECK(folder.ids() == "a_1 b_2"); });
    in_every_form({{"a_2026_10_02.zip", work}, {"b_2026_10_03.zip", work}},
                  [](ClassFolder& folder) { CHECK(folder.ids() == "a_2026_10_02 b_2026_10_03"); });
}

}  // namespace cugrade
