#include <fmt/core.h>

#include "tests/submissions/class_folder.hpp"

namespace cugrade {
namespace {

void put_work_of(const ClassFolder& folder, const std::vector<std::string>& names) {
    for (const std::string& name : names) folder.put({{name + "/vector-add.cu", (kWork + "// ").append(name)}});
}

std::string whose_work(const ClassFolder& folder, const std::string& who) {
    return std::string(after(folder.graded(who), "// "));
}

}  // namespace

TEST_CASE("a roster adds names, times and the absent, and changes no id") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"s1", "0042", "S3", "E\xcc\x81le\xcc\x80ve_Four", "guest"});
    folder.settings.zone = 7200;
    folder.roster(
        "Class list;;;\n\nFull Name;Student ID;E-mail;Submitted at\nStudent 1;41;s1@example.edu;2/10/2026 18:15\n"
        "Student 2;42;two@example.edu;25/10/2026 08:00\nStudent 3;;s3@example.edu;\n\"Four, Eleve\";44;;\nStudent "
        "5;45;s5@example.edu;-\n"
        "Student 6;46;s6@example.edu;25/10/2026 08:00\n");
    CHECK(folder.read().ids() == "0042 E\xcc\x81le\xcc\x80ve_Four S3 guest s1 s5@example.edu s6@example.edu");
    CHECK(folder.student("41").name == "Student 1");
    CHECK(iso_time(folder.student("s1").submitted_at.value_or(0)) == "2026-10-02T16:15:00Z");
    CHECK(whose_work(folder, "TWO@example.edu") == "0042");
    CHECK(whose_work(folder, "s3@example.edu") == "S3");
    CHECK(folder.student("44").name == "Four, Eleve");
    CHECK(whose_work(folder, "guest") == "guest");
    CHECK_SAYS(folder.notices("guest"), "unmatched: No one row of the roster");
    CHECK(!folder.student("45").submitted);
    CHECK_SAYS(folder.notices("s5@example.edu"), "missing: They are on the roster");
    CHECK(folder.graded("46") == "undecided");
}

TEST_CASE("namesakes are told apart by number, or flagged") {
    ClassFolder folder({"vector-add"});
    folder.put({{"studenta_1_10_vector-add.cu", kWork}, {"studentb_3_11_vector-add.cu", kWork}});
    folder.roster("LastName,FirstName,ID,Section\n,,,Manual Posting\nStudent,A,2,X\nStudent,A,1,X\n");
    CHECK(folder.read().ids() == "studenta_1 studenta_2 studentb_3");
    CHECK(folder.graded("2") == "missing");
    folder.roster("login,name\na1,A Student\na2,A Student\nb,B Student\n");
    CHECK(folder.read().graded("a1") == "undecided");
    CHECK(folder.graded("a2") == "undecided");
    CHECK(folder.student("b").id == "studentb_3");
}

TEST_CASE("a roster that matches no one gives no one a zero") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"s1"});
    folder.roster("id\nx\ny\n");
    CHECK(folder.read().graded("x") == "undecided");
}

TEST_CASE("a Moodle worksheet is a roster, with its groups") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"Team 1_83_assignsubmission_file", "Student 4_84_assignsubmission_file"});
    folder.roster(
        "\xef\xbb\xbfIdentifier,\"Full name\",Group,Grade,\"Last modified (submission)\"\n"
        "\"Participant 81\",\"Student 1\",\"Team 1\",,\"Friday, 2 October 2026, 4:15 PM\"\n\"Participant "
        "82\",\"Student 2\",\"Team 1\",,-\n"
        "\"Participant 83\",\"Student 3\",\"Default group\",,-\n\"Participant 84\",\"Student 4\",\"Default "
        "group\",,-\n");
    CHECK(folder.read().ids() == "Student_1_81 Student_2_82 Student_3_83 Student_4_84");
    CHECK(whose_work(folder, "82") == "Team 1_83_assignsubmission_file");
    CHECK(iso_time(folder.student("82").submitted_at.value_or(0)) == "2026-10-02T16:15:00Z");
    CHECK(folder.graded("83") == "missing");
    CHECK(folder.student("82").is_moodle_group_work);
    folder.roster("ID;Vollständiger Name;Gruppe\nTeilnehmer/in81;Eins;Team 1\nTeilnehmer/in83;Drei;Team 2\n");
    CHECK(whose_work(folder.read(), "81") == "Team 1_83_assignsubmission_file");
    CHECK(folder.graded("83") == "missing");
}

TEST_CASE("a Moodle group's number is not taken for a student's, where the roster has no groups") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"Team A_12_assignsubmission_file", "Team B_13_assignsubmission_file"});
    folder.roster("moodle,name\n11,Student A\n12,Student B\n13,Student C\n");
    folder.read();
    for (const char* who : {"11", "12", "13"}) CHECK(folder.graded(who) == "undecided");
    CHECK_SAYS(folder.notices("Student_B_12"), "`Team A` looks like a group's name");
    CHECK(folder.student("Team_A_12").is_moodle_group_work);
}

TEST_CASE("Moodle's numbers still tell after a new name, and under blind marking") {
    const std::string roster = "moodle,name\n11,First Student\n12,\"Student, Second\"\n13,Third\n14,Absent\n";
    for (const std::vector<std::string>& names :
         {std::vector<std::string>{"s1 First Student", "Second Student", "Renamed"},
          std::vector<std::string>(3, "Participant")}) {
        ClassFolder folder({"vector-add"});
        put_work_of(folder, {names[0] + "_11_assignsubmission_file", names[1] + "_12_assignsubmission_file",
                             names[2] + "_13_assignsubmission_file"});
        folder.roster(roster);
        CHECK(folder.read().student("13").name == "Third");
        CHECK_FALSE(folder.student("13").is_moodle_group_work);
        CHECK(folder.graded("14") == "missing");
    }
}

TEST_CASE("the partners of a Canvas group get no zero, until a roster says who they are") {
    ClassFolder folder({"vector-add"});
    folder.put({{"onetwo_1_10_vector-add.cu", kWork}, {"threestudent_3_11_vector-add.cu", kOtherWork}});
    folder.roster("Student,ID,Section\n\"One, Student\",1,A\n\"Two, Student\",2,A\n\"Three, Student\",3,A\n");
    CHECK(folder.read().graded("1") == kWork);
    CHECK(folder.graded("2") == "undecided");
    CHECK_SAYS(folder.notices("twostudent_2"), "`onetwo` looks like a group's name");
    folder.roster("canvas,name,group\n1,One,T\n2,Two,T\n3,Three,none\n4,Four,none\n");
    CHECK(folder.read().graded("2") == kWork);
    CHECK(folder.graded("4") == "missing");
}

TEST_CASE("a student's number is known in any form that a spreadsheet gives it") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"0042", "s2"});
    folder.roster("login,sid\nu1,42\ns2,0043\n");
    folder.read();
    for (const char* who : {"42", "42.0", "042,00"}) CHECK(folder.student(who).id == "0042");
    CHECK(folder.student("43").id == "s2");
    CHECK(find_student(folder.submissions.students, "42.5") == nullptr);
}

TEST_CASE("each member of a group gets the group's files") {
    ClassFolder folder;
    folder.put({{"team1_LATE_1_10_vector-add.cu", kWork},
                {"team1_2_11_matmul.cu", kOtherWork},
                {"x_4_12_vector-add.cu", kWork},
                {"y_5_13_vector-add.cu", kOtherWork}});
    folder.roster("canvas id,name,team\n1,A,Team 1\n2,B,team 1\n3,C,Team 1\n4,D,Team 2\n5,E,Team 2\n");
    CHECK(folder.read().ids() == "c_3 team1_1 team1_2 x_4 y_5");
    for (const char* member : {"1", "2", "3"}) {
        CHECK(folder.graded(member) == kWork);
        CHECK(folder.graded(member, "matmul") == kOtherWork);
        CHECK(folder.student(member).punctuality == Punctuality::Late);
    }
    CHECK(folder.graded("4") == "undecided");
    CHECK(folder.graded("5") == "undecided");
}

TEST_CASE("folders are matched after the assignment's name, to students or to groups") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"lab1-b", "lab1-a-b", "lab1-team-2", "lab1-shared"});
    folder.roster(
        "id,GitHub username,group,repository\n1,b,,\n2,a-b,,\n3,,Team 2,\n4,,Team 2,\n"
        "5,,,https://example.edu/org/lab1-shared.git\n6,,,lab1-shared\n");
    CHECK(folder.read().ids() == "3 4 5 6 lab1-a-b lab1-b");
    CHECK(whose_work(folder, "1") == "lab1-b");
    CHECK(whose_work(folder, "2") == "lab1-a-b");
    CHECK(whose_work(folder, "4") == "lab1-team-2");
    CHECK(whose_work(folder, "6") == "lab1-shared");
    CHECK(folder.submissions.notices.empty());
}

TEST_CASE("a group's number is not a student's") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"team-1", "team-2"});
    folder.roster("id,group\n1,Team 2\n2,Team 1\n");
    CHECK(whose_work(folder.read(), "1") == "team-2");
    folder.roster("id,group\n1,2\n2,1\n");
    CHECK(whose_work(folder.read(), "1") == "team-2");
}

TEST_CASE("a faulty roster is an error with its line") {
    ClassFolder folder;
    put_work_of(folder, {"s1"});
    for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
             {"", "has no header row"},
             {"s1,Student 1\n", "has no header row"},
             {"id,name\n", "lists no student"},
             {"id,name\ns1,A\n\ns1,B\n", "roster.csv:4: s1 is on line 2 too"},
             {"id,name\ns1,Student, A\n", "roster.csv:2: this row has more cells"},
             {"id,group\n,G\n", "roster.csv:2: this row does not say which student"},
             {"id,time\ns1,2/10/2026\n",
              "roster.csv:2: in the column `time`, `2/10/2026` could have the day or the month first"}}) {
        folder.roster(text);
        CHECK_SAYS(folder.error(), error);
    }
}

TEST_CASE("a loose file keeps from a zero each student who could own it") {
    ClassFolder folder;
    put_work_of(folder, {"s1"});
    folder.put({{"s2_vector-add.cu", kWork}, {"Three Student.cu", kWork}, {"s1_matmul.cu", kWork}});
    folder.roster("id,name\ns1,\ns2,\ns3,Student Three\ns4,Student Four\n");
    CHECK(folder.read().graded("s2") == "undecided");
    CHECK(folder.graded("s3") == "undecided");
    CHECK(folder.graded("s4") == "undecided");
    CHECK(folder.graded("s1", "matmul") == "undecided");
}

TEST_CASE("those who are said to be in no group share no files") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"s1"});
    for (const char* words :
         {"None", "no group", "Not a member of any group", "NA", "TBD", "–", "?", "#REF!", "nan", "Keine"}) {
        folder.roster(replace_all("id,group\ns1,WORDS\ns2,WORDS\n", "WORDS", words));
        CHECK(folder.read().graded("s2") == "missing");
        folder.roster(replace_all("id,repository,time\ns1,WORDS,WORDS\ns2,WORDS,\n", "WORDS", words));
        CHECK(folder.read().graded("s2") == "missing");
    }
}

TEST_CASE("a group that may be none shares no files, and gives no zero") {
    ClassFolder folder({"vector-add"});
    put_work_of(folder, {"s1"});
    for (const char* rows : {"s1,0\ns2,0\n", "s1,A\ns2,A\ns3,A\ns4,A\ns5,A\ns6,A\ns7,A\ns8,A\ns9,A\n"}) {
        folder.roster(std::string("id,group\n") + rows);
        CHECK(whose_work(folder.read(), "s1") == "s1");
        CHECK(folder.student("s2").files.empty());
        CHECK_SAYS(folder.notices("s2"), "may not be a real group");
    }
}

TEST_CASE("Moodle's status is read, from the roster or from the gradebook") {
    ClassFolder folder({"vector-add"});
    for (const char* number : {"1", "2", "3", "4", "6"})
        put_work_of(folder, {fmt::format("Student_{}_assignsubmission_file", number)});
    write_file(folder.path("sheet.csv"), R"(Identifier,Full name,Status,Due date,Last modified (submission)
Participant 1,Student,"Submitted for grading - Extension granted until: Friday, 9 October 2026, 11:59 PM",,2026-10-06 10:00
Participant 2,Student,Draft (not submitted),,2026-10-01 10:00
Participant 3,Student,Submitted for grading - 2 hours late,"Monday, 5 October 2026, 9:00 AM",2026-10-05 11:00
Participant 4,Student,"Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Freitag, 9. Oktober 2026, 23:59",,-
Participant 5,Student,Submitted for grading,,-
Participant 6,Student,Entwurf (nicht abgegeben),,-
)");
    for (fs::path* setting : {&folder.settings.gradebook, &folder.settings.roster}) {
        *setting = folder.path("sheet.csv");
        CHECK(iso_time(folder.read().student("1").extended_until.value_or(0)) == "2026-10-09T23:59:59Z");
        CHECK(iso_time(folder.student("1").submitted_at.value_or(0)) == "2026-10-06T10:00:00Z");
        CHECK(folder.notices("Student_1") == "");
        for (const char* id : {"Student_2", "Student_6"})
            CHECK_SAYS(folder.notices(id), "may not have meant to hand this in");
        CHECK(iso_time(folder.student("3").extended_until.value_or(0)) == "2026-10-05T09:00:59Z");
        CHECK(folder.student("3").punctuality == Punctuality::Late);
        CHECK(folder.student("4").may_have_extension);
    }
    CHECK_SAYS(folder.notices("Student_5"), "no work of theirs is among the submissions");
}

TEST_CASE("an address is matched to the login before its @") {
    ClassFolder folder({"vector-add"});
    folder.put({{"submission_metadata.yml",
                 "submission_1:\n  :submitters:\n  - :name: Nickname\n    :email: U1@example.edu\n"},
                {"submission_1/vector-add.cu", kWork}});
    folder.roster("login,name\nu1,Student 1\nu2,Student 2\n");
    CHECK(folder.read().ids() == "U1@example.edu u2");
    CHECK(folder.student("u1").name == "Student 1");
}

}  // namespace cugrade
