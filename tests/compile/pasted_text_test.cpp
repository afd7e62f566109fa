#include "harness/compile/pasted_text.hpp"

#include "harness/compile/same_code.hpp"
#include "tests/compile/fixture.hpp"

namespace cugrade {

TEST_CASE("pasted spaces, invisible characters and notebook lines are taken out, and named with their lines") {
    std::string source = "%%writefile a.cu\n```cpp\nint\u00a0a\u200bb;\n\ufeffint\u00a0c;\n```\n!nvcc src/*.cu\nint d;";
    const Finding warning = clean_pasted_text(source, "a.cu").value_or(Finding());
    CHECK(source == "\n\nint ab;\nint c;\n\n\nint d;");
    CHECK(warning.severity == Severity::Warning);
    CHECK(warning.where == SourceLine{"a.cu", 1});
    for (const char* part : {"line 1: notebook command %%writefile", "line 2: Markdown fence",
                             "line 3: no-break space (U+00A0), and 1 more", "line 3: zero-width space (U+200B)",
                             "line 4: zero-width byte-order mark (U+FEFF)", "line 6: notebook command !nvcc"}) {
        CHECK_HAS(warning.message, part);
    }
}

TEST_CASE("comments, literals, names with accents and ordinary operators are left alone") {
    const std::string original =
        "// a\u00a0“b” \\\n – c\n/* \u200b\n%%cuda */ int größe = 1'000; char q = '\"';\n"
        "auto s = \"\\\"\u00a0“\", r = R\"x(\"\n```\u00a0)\"–)x\";\nint m = a\n% b; bool n =\n!done;\n";
    std::string source = original;
    CHECK_FALSE(clean_pasted_text(source, "a.cu"));
    CHECK(source == original);
    Finding error{.kind = Kind::CompileError, .message = "from nvcc"};
    explain_look_alikes(error, source, "a.cu");
    CHECK(error.message == "from nvcc");
}

TEST_CASE("look-alikes lead the compile error") {
    Finding error{.kind = Kind::CompileError, .message = "from nvcc"};
    explain_look_alikes(error, "\nputs(\"a”);\nb = c − d；\ni–;", "work/a.cu");
    CHECK(error.where == SourceLine{"work/a.cu", 2});
    for (const char* part : {"line 2: smart quote ” (U+201D)", "line 3: minus sign − (U+2212)",
                             "line 3: full-width character ； (U+FF1B)", "line 4: en dash – (U+2013)", "from nvcc"}) {
        CHECK_HAS(error.message, part);
    }
}

TEST_CASE("code is the same whatever its comments and layout, and only then") {
    const std::string code = "#define N 1\nvoid f() { k<<<N, 1>>>(\"a b\"); }  // TODO\n";
    const auto same = [&](const std::string& other) {
        CHECK(is_same_code(code, other) == (code_digest(code) == code_digest(other)));
        return is_same_code(code, other);
    };
    CHECK(same("/* Name: s1 */\n#define N \\\n 1\nvoid\u00a0f()\n{\n\tk << <N,1>> > (\"a b\"); // It's done.\n}"));
    CHECK(same("%%writefile kernel.cu\n" + code));
    CHECK_FALSE(same(code + "int work;"));
    CHECK_FALSE(same("// " + code));
    CHECK_FALSE(same(replace_all(code, "a b", "a // b")));
    CHECK_FALSE(same(replace_all(code, "void f", "voidf")));
    // Courses store the digest.
    CHECK(code_digest("int a; // b") == "7c3a4036816dcc73e143ed41b118b7a17b699252d3e2ff2feb15c7a1aeac7deb");
}

}  // namespace cugrade
