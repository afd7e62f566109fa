// An exercise's headers and adapter, and whose fault it is when they do not fit a student's file.
#include "tests/author/example.hpp"

namespace cugrade {
namespace {

constexpr const char* kFlatten = "02-flatten";
constexpr const char* kAdapter = "exercises/02-flatten/adapter.cu";
constexpr const char* kHeader = "exercises/02-flatten/image.cuh";

TEST_CASE_FIXTURE(Examples, "the header is the instructor's, and a fault inside it is placed in the student's file") {
    write("home/image.cuh", "#error the student's copy was used\n");
    CHECK(check(kFlatten, solution(kFlatten)).status() == "pass");
    const Json found =
        check(kFlatten, read("solutions/02-flatten/mistakes/rows-not-guarded.cu")).finding("out-of-bounds");
    CHECK(found.at("path") == "home/answer.cu");
    CHECK(found.at("line") == 11);
}

TEST_CASE_FIXTURE(Examples, "the header is the instructor's from a sub-folder too") {
    write("home/copied/image.cuh", "// Name: s1\n" + read(kHeader));
    write("home/own/helpers.h", "#include \"image.cuh\"\n");
    const std::string includes = "#include \"copied/image.cuh\"\n#include \"own/helpers.h\"\n";
    CHECK(check(kFlatten, includes + solution(kFlatten)).status() == "pass");
}

TEST_CASE_FIXTURE(Examples, "a wrong name or signature is a compile-error that shows the right one") {
    const std::pair<std::string, Json> answers[] = {
        {"#include \"image.cuh\"\nvoid Flatten(Image, Image, uchar3) {}\n", nullptr},
        {read("solutions/02-flatten/mistakes/background-by-pointer.cu"), 16},
    };
    for (const auto& [source, line] : answers) {
        const Checked checked = check(kFlatten, source);
        INFO(checked);
        CHECK(checked.status() == "fail");
        const Json& found = checked.finding("compile-error");
        CHECK(found.at("path") == "home/answer.cu");
        CHECK(found.at("line") == line);
        CHECK(contains(checked.message("compile-error"),
                       ":\n    void flatten(Image in, Image out, uchar3 background)\n"));
    }
}

TEST_CASE_FIXTURE(Examples, "an unclosed brace is not blamed on the adapter that follows it") {
    const Checked checked = check(kFlatten, "#include \"image.cuh\"\nvoid flatten(Image, Image, uchar3) {\n");
    INFO(checked);
    CHECK(contains(checked.message("compile-error"), "expected a \"}\""));
    CHECK(!contains(checked.message("compile-error"), "adapter"));
}

TEST_CASE_FIXTURE(Examples, "supplied code that does not compile is the author's fault, also in a handout") {
    const std::string right = solution(kFlatten);
    const std::string adapter = read(kAdapter);
    edit(kAdapter, "make_uchar3", "make_uchar5");
    check_authors_fault(check(kFlatten, right), "adapter.cu(7): error: identifier \"make_uchar5\" is undefined");
    edit(kAdapter, "solve", "slove");
    edit(kAdapter, "make_uchar5", "make_uchar3");
    check_authors_fault(check(kFlatten, right), "does not define a function named solve");

    write(kAdapter, adapter);
    fs::remove_all(path() / "solutions");
    edit(kHeader, "uchar4* pixels", "uchar5* pixels");
    check_authors_fault(check(kFlatten, right), "exercises/02-flatten/image.cuh(8): error");
}

TEST_CASE_FIXTURE(Examples, "an adapter that crashes is the author's fault") {
    edit(kAdapter, "    flatten(", "    out[0] = 0;\n    flatten(");
    check_authors_fault(check(kFlatten, solution(kFlatten)),
                        "even the reference kernel fails (crash at exercises/02-flatten/adapter.cu:6)");
}

TEST_CASE_FIXTURE(Examples, "files as Windows saves them give the same result, todo included") {
    const auto resave = [&](const fs::path& name, const std::string& start) {
        std::string bytes = start;
        for (const char letter : read(name)) {
            for (const char unit : letter == '\n' ? std::string("\r\n") : std::string{letter})
                bytes += start == "\xff\xfe" ? std::string{unit, '\0'} : std::string{unit};
        }
        write(name, bytes);
        return bytes;
    };
    const std::string mistake = "solutions/02-flatten/mistakes/rows-not-guarded.cu";
    const Json clean = check(kFlatten, read(mistake)).result;
    resave("exercises/02-flatten/spec.yaml", "\xef\xbb\xbf");
    resave("exercises/02-flatten/serial.cpp", "\xff\xfe");
    resave(kHeader, "\xff\xfe");
    resave(kAdapter, "\xef\xbb\xbf");
    CHECK(check(kFlatten, resave(mistake, "\xff\xfe")).result == clean);
    CHECK(check(kFlatten, resave("exercises/02-flatten/kernel.cu", "\xff\xfe")).status() == "todo");

    // The comment's last byte in GBK is a backslash, and the line after it is needed.
    const std::string gbk = "// \xcf\xdf\xb3\xcc\xd5\\\r\n";
    const std::string right = solution(kFlatten);
    CHECK(check(kFlatten, gbk + right.substr(right.find("#include"))).status() == "pass");
    const std::string stub = read("exercises/02-flatten/.stub.cu");
    CHECK(check(kFlatten, edited(stub, "void ", "void\xc2\xa0")).status() == "todo");
    write("exercises/02-flatten/.stub.cu", "// 线程誠\n" + stub);
    CHECK(check(kFlatten, gbk + stub).status() == "todo");
}

}  // namespace
}  // namespace cugrade
