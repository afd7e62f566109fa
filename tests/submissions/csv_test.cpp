#include "grader/instructor/submissions/csv.hpp"

#include "grader/instructor/submissions/unicode.hpp"
#include "tests/submissions/class_folder.hpp"

namespace cugrade {
namespace {

std::string cells_of(const std::string& bytes) {
    std::vector<std::string> rows;
    for (const CsvRow& row : parse_csv(bytes, "t.csv").rows) rows.push_back(join(row.cells, "|"));
    return join(rows, "/");
}

}  // namespace

TEST_CASE("a table reads the same however a spreadsheet saved it, and is written back that way") {
    const std::string tabbed = "\xef\xbb\xbfname\tmark\r\n\"Élève, A\"\t7\r\n";
    for (const std::string& bytes : std::vector<std::string>{
             "name,mark\n\"Élève, A\",7\n", "\xef\xbb\xbfname,mark\r\n\"Élève, A\",7\r\n",
             "name;mark\r\"Élève, A\";7\r", "sep=;\nname;mark\n\"Élève, A\";7\n",
             "name;mark\r\n\"\xc9l\xe8ve, A\";7\r\n", recode(tabbed, "UTF-8", "UTF-16LE").value_or(""),
             recode(tabbed, "UTF-8", "UTF-16BE").value_or("")}) {
        CHECK(cells_of(bytes) == "name|mark/Élève, A|7");
        CHECK(csv_bytes(parse_csv(bytes, "t.csv")) == bytes);
    }
}

TEST_CASE("commas in cells do not hide the separator") {
    CHECK(cells_of("name;mark\nB, A;7,5\nD, C;8,5") == "name|mark/B, A|7,5/D, C|8,5");
    CHECK(cells_of("id,note\n1,a;b\n2,c;d\n") == "id|note/1|a;b/2|c;d");
    CHECK(cells_of("id\n1\n") == "id/1");
}

TEST_CASE("a Markdown fence around a pasted table is no row") {
    CHECK(cells_of("```csv\nid,name\n1,a\n```\n") == "id|name/1|a");
}

TEST_CASE("rows know their lines, past blank rows and quoted line ends") {
    const Csv csv = parse_csv(
        "Title\r\n,,\r\nSIS User-ID, Note\r\n1, \"a\r\n\"\"b\"\"\"\r\n\r\n\xc2\xa0"
        "2 ,5\" disk\r\n",
        "t.csv");
    REQUIRE(csv.rows.size() == 4);
    CHECK(csv.header({"note"}) == 1);
    CHECK(csv.rows[1].column({"absent", "sis user id"}) == 0);
    CHECK(csv.rows[2].cell(1) == "a\n\"b\"");
    CHECK(csv.place(csv.rows[3]) == "t.csv:7");
    CHECK(csv.rows[3].cell(0) == "2");
    CHECK(csv.rows[3].cell(1) == "5\" disk");
    CHECK(csv.rows[3].cell(2).empty());
}

TEST_CASE("what is no table is refused by its cause") {
    CHECK_THROWS_WITH(parse_csv("a,b\n1,\"2\n3,4\n", "t.csv"),
                      "t.csv:2: a cell starts with a quote (\") that is never closed");
    CHECK_THROWS_WITH(parse_csv("PK\3\4", "t.xlsx"), "t.xlsx is a workbook, not a CSV file. Save it as \"CSV UTF-8\".");
    CHECK_THROWS_AS(parse_csv(std::string("ab\0\1", 4), "t.csv"), Error);
}

TEST_CASE("a table with one accent in Windows-1252 is not taken for another code page") {
    for (const std::string name : {"Niño", "Zoë", "Søren", "O’Brien"}) {
        const std::string bytes = recode("id,name\ns1," + name + "\n", "UTF-8", "WINDOWS-1252").value_or("");
        CHECK(cells_of(bytes) == "id|name/s1|" + name);
        CHECK(csv_bytes(parse_csv(bytes, "t.csv")) == bytes);
    }
}

TEST_CASE("an oversized table is refused by its name and the limit") {
    CHECK_THROWS_WITH(read_csv("/dev/zero"), "/dev/zero is larger than the limit of 16 MiB.");
    CHECK_THROWS_WITH(parse_csv("sep=,\n" + std::string(1'000'000, ','), "t.csv"),
                      doctest::Contains("t.csv has more than 1,000,000 cells"));
}

TEST_CASE("text that the old encoding cannot hold is not lost") {
    Csv csv = parse_csv("\xc9\n", "t.csv");
    csv.rows.push_back({{"学"}});
    CHECK(csv_bytes(csv) == "\xef\xbb\xbfÉ\n学\n");
}

TEST_CASE("numbers follow the table's decimal mark, and formulas stay text") {
    const CsvDialect commas = parse_csv("a,b\n1,\"7,5\"\n", "t.csv").dialect;
    const CsvDialect points = parse_csv("a;b\n1;7.5\n", "t.csv").dialect;
    CHECK(number_cell(7.50, commas) == "7,5");
    CHECK(number_cell(7.126, points) == "7.13");
    CHECK(number_cell(100, points) == "100");
    CHECK(number_cell(-0.001, points) == "0");
    CHECK(cell_number(" +7,5 ", points) == 7.5);
    CHECK(cell_number("1,250", commas) == 1.25);
    for (const char* text : {"1,250", "", "7 points", "nan", "1.2.3", "+-1"}) CHECK(!cell_number(text, points));
    CHECK(!cell_number("1.250", commas));
    for (const std::string text : {"=1+1", "+1", "-1", "@a", " =1", "\tx"}) CHECK(text_cell(text) == "'" + text);
    CHECK(text_cell("a=1") == "a=1");
    CHECK(text_cell("a;=1,\"@b\n-c; d") == "a;'=1,'\"@b\n'-c; d");
}

}  // namespace cugrade
