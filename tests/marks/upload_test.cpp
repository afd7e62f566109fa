#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>

#include "tests/marks/fake_class.hpp"

namespace cugrade {
namespace {

constexpr const char* kCanvasTop =
    "\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Lab 1 (55123),Final Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,50.00,(read only)\r\n";
constexpr const char* kOneColumn = "Student,ID,SIS User ID,SIS Login ID,Section,Lab\nPoints Possible,,,,,20\n";
constexpr const char* kMoodleTop =
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),"
    "Feedback comments\n";

std::map<std::string, std::string> unzipped(const fs::path& file) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(zip.get());
    REQUIRE(archive_read_open_filename(zip.get(), file.c_str(), 4096) == ARCHIVE_OK);
    std::map<std::string, std::string> files;
    for (archive_entry* entry = nullptr; archive_read_next_header(zip.get(), &entry) == ARCHIVE_OK;) {
        std::string& content = files[archive_entry_pathname(entry)];
        content.resize(archive_entry_size(entry));
        archive_read_data(zip.get(), content.data(), content.size());
    }
    return files;
}

TEST_CASE("a Canvas gradebook gets the complete totals, scaled, and nothing else") {
    FakeClass fake;
    fake.set_policy("title: lab 1");
    fake.hand_in_both("by-canvas", passed(), failed(5));
    fake.student("by-canvas").identities = {{"canvas", "11"}};
    fake.hand_in_both("by-sid", passed(), failed(0.02));
    fake.student("by-sid").identities = {{"sid", "0042"}};
    fake.hand_in_both("login3", passed(), untimed());
    fake.hand_in_both("login4", passed(), unjudged());
    fake.hand_in_both("login5", passed(), passed());
    fake.hand_in_both("stranger", passed(), passed());
    fake.student("stranger").identities = {{"sid", "16"}};
    fake.set_overrides("login5,,excused,,Ill\n");
    fake.set_gradebook(kCanvasTop + std::string("\"1, Student\",11,,,A,4.00,,80\r\n"
                                                "=2+2,12,0042,,A,-1,,\r\n"
                                                "Student 3,13,,login3,A,,1.00,\r\n"
                                                "Student 4,14,,login4,A,,,\r\n"
                                                "Student 5,15,,LOGIN5,A,,,\r\n"
                                                "Student 6,16,,login6,A,,,\r\n"));
    fake.grade();
    for (const char* file : {"upload/canvas.csv", "upload/canvas-one-column.csv"}) {
        CHECK(read_file(fake.out(file)) ==
              "\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section,Lab 1 (55123)\r\n,,,,,Manual Posting\r\n"
              "    Points Possible,,,,,50.00\r\n\"1, Student\",11,,,A,37.5\r\n'=2+2,12,0042,,A,25.05\r\n"
              "Student 5,15,,LOGIN5,A,EX\r\n");
    }
    const std::string notices = fake.notices("gradebook");
    CHECK(contains(notices, "gradebook.csv:9) matches no submission"));

    CHECK(contains(notices, "stranger: No row matches them"));

    fake.set_policy("title: lab 1\nexercises: [add, copy]");
    fake.only = {"add"};
    fake.grade();
    CHECK_FALSE(fs::exists(fake.out("upload/canvas.csv")));
    CHECK(contains(fake.notices("gradebook"), "only some of the policy's exercises"));
}

TEST_CASE("a mark never goes to a row that may be someone else's") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), passed());
    fake.student("a").identities = {{"canvas", "99"}};
    fake.hand_in_both("7", passed(), passed());
    fake.set_gradebook(kOneColumn + std::string("One,1,,a,A,\nTwo,7,,,A,\nThree,3,7,,A,\n"));
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")) == kOneColumn);
    CHECK(contains(fake.notices("gradebook"), "7: Several rows match them"));
}

TEST_CASE("a student number is known without its zeros, and is not taken for the platform's") {
    FakeClass fake;
    fake.hand_in_both("0042", passed(), passed());
    fake.hand_in_both("2", passed(), failed(5));
    fake.student("2").identities = {{"sid", "77"}};
    fake.set_gradebook("Student,ID,SIS User ID,Section,Lab\nPoints Possible,,,,20\nOne,1,42,A,\nTwo,2,43,A,\n");
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with(",20\nOne,1,42,A,20\n"));
}

TEST_CASE("no mark that a person entered in the gradebook is replaced without a decision") {
    FakeClass fake;
    fake.set_policy("title: Lab");
    for (const char* id : {"1", "4", "5"}) fake.hand_in_both(id, passed(), failed(5));
    for (const char* id : {"2", "3"}) fake.student(id).submitted = false;
    const auto upload_over = [&](const std::string& four, const std::string& five) {
        fake.set_gradebook(kOneColumn + ("One,1,,,A,EX\nTwo,2,,,A,9\nThree,3,,,A,\nFour,4,,,A," + four) +
                           "\nFive,5,,,A," + five);
        fake.grade();
        return std::string(after(read_file(fake.out("upload/canvas.csv")), kOneColumn));
    };
    for (int run = 0; run < 2; ++run) CHECK(upload_over("", "") == "Three,3,,,A,0\nFour,4,,,A,15\nFive,5,,,A,15\n");
    CHECK(contains(fake.notices("gradebook"), "1: Their row has EX already"));
    CHECK(contains(fake.holds(), "2: Their cell in the gradebook has 9, which cugrade did not give, and would get 0."));

    // After that upload, a person has changed one mark, and a regrade lowers another.
    fake.hand_in("4", "copy", failed(2));
    CHECK(upload_over("15", "3") == "Three,3,,,A,0\nFour,4,,,A,12\n");
    fake.set_overrides("5,,confirm,,Entered by mistake\n2,,mark,9,Handed in on paper\n");
    CHECK(upload_over("15", "3") == "Two,2,,,A,9\nThree,3,,,A,0\nFour,4,,,A,12\nFive,5,,,A,15\n");
}

TEST_CASE("a 0 in the gradebook is replaced only if Canvas or cugrade must have entered it") {
    FakeClass fake;
    fake.set_policy("title: Lab");
    for (const char* id : {"1", "2"}) fake.hand_in_both(id, passed(), passed());
    fake.student("2").punctuality = Punctuality::Late;
    fake.student("3").submitted = false;
    const auto totals_over = [&](const std::string& one, const std::string& two, const std::string& three) {
        fake.set_gradebook(kOneColumn + ("One,1,,,A," + one) + "\nTwo,2,,,A," + two + "\nThree,3,,,A," + three);
        fake.grade();
        return fake.cell("1", "total") + "/" + fake.cell("2", "total") + "/" + fake.cell("3", "total");
    };
    // Canvas would have entered a 0 for the third student too, but never for work that was on time.
    CHECK(totals_over("0", "0", "") == "//0");
    CHECK(fake.holds().starts_with("1: Their cell in the gradebook has 0"));
    CHECK(totals_over("0", "0", "0") == "/20/0");
    fake.student("3").submitted = true;
    fake.hand_in_both("3", passed(), passed());
    for (int run = 0; run < 2; ++run) CHECK(totals_over("0", "0", "0") == "/20/20");
    // After that upload, a person has typed the zeros again.
    CHECK(totals_over("0", "20", "0") == "/20/");
    CHECK(totals_over("0", "0", "20") == "//20");
}

TEST_CASE("an export's only assignment is filled in only if it can be this one") {
    FakeClass fake;
    const auto takes = [&](const std::string& policy, const std::string& column, const std::string& mark) {
        fake.set_policy(policy);
        fake.set_gradebook("Student,ID,Section," + column + "\nPoints Possible,,,20\nOne,1,A," + mark + "\n");
        return error_of([&] { check_publishing(fake.policy(), fake.out()); }).empty();
    };
    CHECK(takes("title: lab 1", "Lab 1 (5)", "9"));
    for (const char* other : {"Pre-Lab 1 (5)", "Lab 1 Quiz (5)", "Lab 1.2 (5)", "Lab (5)"})
        CHECK_FALSE(takes("title: Lab 1", other, ""));
    CHECK(takes("", "Lab 0 (5)", ""));
    CHECK(takes("title: Lab 1\ngradebook: {grade_column: 5}", "Lab 0 (5)", "9"));
    CHECK_FALSE(takes("title: Lab 1", "Lab 0 (5)", ""));
    CHECK_FALSE(takes("title: Lab 1", "Lab 10 (1)", ""));
    CHECK_FALSE(takes("", "Lab 0 (5)", "9"));
}

TEST_CASE("totals are not scaled by the whole course where only a part of it was set") {
    FakeClass fake;
    fake.hand_in("1", "add", passed());
    fake.set_gradebook(kOneColumn + std::string("One,1,,,A,\n"));
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")) == kOneColumn);
    CHECK(contains(fake.holds(), "no one has work for copy"));
    fake.only = {"add"};
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with("One,1,,,A,20\n"));
}

TEST_CASE("no zero is entered while work that may be theirs matches no row") {
    FakeClass fake;
    fake.hand_in_both("1", passed(), passed());
    fake.student("2").submitted = false;
    fake.hand_in_both("nickname", passed(), passed());
    fake.set_gradebook("Student,ID,Section,Lab\nPoints Possible,,,20\nOne,1,A,\nTwo,2,A,\n");
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with("One,1,A,20\n"));
    CHECK(contains(fake.notices("gradebook"), "2: The work of nickname matches no row"));

    fake.student("nickname").identities = {{"canvas", "99"}};
    fake.grade();
    CHECK(read_file(fake.out("upload/canvas.csv")).ends_with("Two,2,A,0\n"));
}

TEST_CASE("the results replace no file of the instructor's") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), passed());
    Policy policy = fake.policy();
    const auto refusal = [&] { return error_of([&] { check_publishing(policy, fake.out()); }); };
    for (const std::string name : {"grades.csv", "regrades.csv", "index.html"}) {
        write_file(fake.out(name), "student,total\n");
        CHECK(contains(refusal(), name + " is a file of yours"));
        fs::remove(fake.out(name));
    }
    fake.grade();
    CHECK(refusal().empty());
    fs::remove(fake.out("history.json"));
    CHECK(refusal().empty());
    policy.roster = fake.out("feedback/../grades.csv");
    CHECK(contains(refusal(), "grades.csv is a file of yours"));
}

TEST_CASE("a gradebook that cannot be filled in is refused before any grading") {
    FakeClass fake;
    const auto refusal = [&](const std::string& gradebook) {
        fake.set_gradebook(gradebook);
        return error_of([&] { check_publishing(fake.policy(), fake.out()); });
    };
    CHECK(contains(refusal(kCanvasTop), "--grade-column: `Quiz (1)`, `Lab 1 (55123)`."));
    CHECK(contains(refusal("Student,ID,Section,Lab\nPoints Possible,,,0\n"), ":2: the maximum for `Lab` is `0`"));
    CHECK(contains(refusal("Student,ID,Section,Lab\nOne,1,A,\n"), "`Points Possible` is missing"));
    CHECK(contains(refusal("Student,ID,Section,Final Score\n"), "has no assignment"));
    CHECK(contains(refusal("Lab,Section,ID,Student\n"), "with `Student` and `ID` first"));
    CHECK(contains(refusal("name,mark\n"), "neither a Canvas gradebook"));
    CHECK(contains(refusal("ID,Bewertung\n"), "there is no column `Grade`"));
    CHECK(contains(refusal("Identifier,Grade,Scale\nParticipant 1,,Poor;Good\n"), "only to a number of points"));
    fake.set_policy("gradebook: {grade_column: 55123}");
    CHECK(refusal(kCanvasTop).empty());
}

TEST_CASE("a Moodle worksheet gets grades that Moodle takes, and keeps the instructor's comments") {
    FakeClass fake;
    for (const char* id : {"a", "b", "c", "d"}) fake.hand_in_both(id, passed(), failed(5));
    fake.student("a").identities = {{"moodle", "81"}};
    fake.student("b").identities = {{"email", "B@example.edu"}};
    fake.student("c").identities = {{"moodle", "83"}};
    fake.student("d").identities = {{"moodle", "84"}};
    fake.set_overrides("b,,points,9,Bonus\nc,,excused,,Ill\n");
    fake.set_gradebook(kMoodleTop +
                       std::string("Participant 81,Student 1,,Submitted,,100.00,Yes,-,Autograder: old\n"
                                   "Participant 82,Student 2,b@example.edu,Submitted,,100.00,Yes,-,- Well done\n"
                                   "Participant 83,Student 3,,Submitted,,100.00,Yes,-,\n"
                                   "Participant 84,Student 4,,Submitted,9.00,100.00,No,-,\n"));
    fake.grade();
    CHECK(read_file(fake.out("upload/moodle.csv")) ==
          kMoodleTop + std::string("Participant 81,Student 1,,Submitted,75,100.00,Yes,-,"
                                   "\"Autograder: add 10/10, copy 5/10, total 15/20\"\n"
                                   "Participant 82,Student 2,b@example.edu,Submitted,100,100.00,Yes,-,- Well done\n"
                                   "Participant 83,Student 3,,Submitted,,100.00,Yes,-,Autograder: excused\n"));
    for (const char* notice : {"b: Moodle skips a grade above", "c: A worksheet cannot excuse", "d: Moodle has locked"})
        CHECK(contains(fake.notices("gradebook"), notice));

    const std::map<std::string, std::string> pages = unzipped(fake.out("upload/moodle-feedback.zip"));
    CHECK(pages.size() == 4);
    CHECK(pages.at("Participant_81_assignsubmission_file_feedback.html") == fake.feedback("a"));
    CHECK(pages.at("Participant_82_assignsubmission_file_feedback.html") == fake.feedback("b"));
}

TEST_CASE("a worksheet in another language is filled in by naming its columns, with its own decimal mark") {
    FakeClass fake;
    fake.set_policy("gradebook: {grade_column: Bewertung, feedback_column: Feedback als Kommentar}");
    fake.hand_in_both("a", passed(), failed(5));
    fake.student("a").identities = {{"moodle", "81"}};
    const std::string top = "ID;Vollständiger Name;Bewertung;Bestwertung;Feedback als Kommentar\n";
    fake.set_gradebook(top + "Teilnehmer/in81;Student 1;;10,00;\n");
    fake.grade();
    CHECK(read_file(fake.out("upload/moodle.csv"))
              .starts_with(top + "Teilnehmer/in81;Student 1;\"7,5\";\"10,00\";\"Autograder"));
}

TEST_CASE("a Moodle group's mark and pages go to no student who has its number") {
    FakeClass fake;
    fake.hand_in_both("a", passed(), passed());
    fake.student("a").name = "Team A";
    fake.student("a").identities = {{"moodle", "12"}};
    for (const std::string& gradebook :
         {kMoodleTop + std::string("Participant 12,Student 2,,Submitted,,100.00,Yes,-,\n"),
          std::string("ID;Vollständiger Name;Grade;Bestwertung\nTeilnehmer/in12;Student 2;;10\n")}) {
        fake.set_policy(gradebook.starts_with("ID") ? "gradebook: {grade_column: Grade}" : "");
        fake.set_gradebook(gradebook);
        fake.grade();
        CHECK_FALSE(fs::exists(fake.out("upload")));
        CHECK(contains(fake.notices("gradebook"), "`Team A` is not the student"));
    }
    fake.student("a").name = "Student 2";
    fake.student("a").is_moodle_group_work = true;
    fake.grade();
    CHECK(contains(read_file(fake.out("upload/moodle.csv")), "Student 2;10;10"));
    CHECK_FALSE(fs::exists(fake.out("upload/moodle-feedback.zip")));
}

TEST_CASE("blind marking is not taken for group work, in any language") {
    FakeClass fake;
    fake.set_policy("gradebook: {grade_column: Bewertung}");
    fake.hand_in_both("a", passed(), passed());
    fake.student("a").name = "Teilnehmerin";
    fake.student("a").identities = {{"moodle", "12"}};
    fake.student("b") = {.id = "b", .name = "b", .identities = {{"moodle", "13"}}, .submitted = false};
    fake.set_gradebook("ID,Status,Bewertung,Bestwertung\nTeilnehmer/in12,Abgegeben,,10\nTeilnehmer/in13,Keine,,10\n");
    fake.grade();
    CHECK(read_file(fake.out("upload/moodle.csv")).ends_with("Abgegeben,10,10\nTeilnehmer/in13,Keine,0,10\n"));
}

}  // namespace
}  // namespace cugrade
