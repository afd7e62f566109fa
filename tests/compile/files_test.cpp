// What needs no compiler: reading sources, the snapshot, the cache and the tools' output.
#include "harness/base/decode.hpp"
#include "harness/compile/cache.hpp"
#include "harness/compile/diagnostics.hpp"
#include "harness/compile/same_code.hpp"
#include "harness/compile/snapshot.hpp"
#include "harness/compile/source.hpp"
#include "tests/compile/fixture.hpp"

namespace cugrade {

using namespace std::string_literals;

TEST_CASE_FIXTURE(Desk, "every editor's encoding reads as the same text") {
    for (const std::string& bytes :
         {"x;\né\n"s, "\xef\xbb\xbfx;\r\né\r\n"s, "x;\ré\r"s, "\xff\xfex\0;\0\r\0\n\0\xe9\0\n\0"s,
          "\xfe\xff\0x\0;\0\n\0\xe9\0\n"s, "x\0;\0\n\0\xe9\0\n\0"s}) {
        CHECK(read_source(write("a.cu", bytes)) == "x;\né\n");
    }
}

TEST_CASE("text in a code page reads as it was written") {
    const std::pair<const char*, std::string> samples[] = {
        {"WINDOWS-1252", "// Größe prüfen\n"},
        {"WINDOWS-1252", "// Niño\n"},
        {"WINDOWS-1252", "puts(\"\\\"café\\\" olé\\n\");\n#define A\u00a0\\\n1\n"},
        {"UTF-8", "\u00a0int a;\n"},
        {"GBK", "// 计算线程的索引\n"},
        {"BIG5", "// 計算執行緒的索引成功\n"},
        {"CP932", "// スレッドの番号を計算可能\nputs(\"\\n\"); a = ~b;\n"},
        {"WINDOWS-1251", "// индекс потока\n"}};
    for (const auto& [encoding, text] : samples)
        CHECK(decode_source(recode(text, "UTF-8", encoding).value_or("")).value_or("") == text);
    CHECK(decode_source("\xef\xbb\xbf// caf\xe9\n").value_or("") == "// café\n");
    CHECK(decode_source("// caf\xe9\n\u00a0int größe;\n").value_or("") == "// café\n\u00a0int größe;\n");
}

TEST_CASE("a character whose last byte is a backslash joins no lines and opens no string, even if it is not detected") {
    for (const auto& [encoding, word] : {std::pair("GBK", "誠"), std::pair("BIG5", "功"), std::pair("CP932", "表")}) {
        const std::string bytes = recode(word, "UTF-8", encoding).value_or("");
        REQUIRE(bytes.ends_with('\\'));
        CHECK(is_same_code(decode_source("// " + bytes + "\r\nx;\r\n").value_or(""), "x;"));
        CHECK_FALSE(contains(decode_source("puts(\"" + bytes + "\");").value_or("\\"), "\\"));
    }
}

TEST_CASE_FIXTURE(Desk, "what is not source code is an error that says why") {
    CHECK_HAS(error_from([&] { read_source(write("a.cu", " \r\n\t")); }), "a.cu is empty");
    CHECK_HAS(error_from([&] { read_source(write("a.cu", "\xef\xbb\xbf")); }), "a.cu is empty");
    CHECK_HAS(error_from([&] { read_source(write("a.cu", read_file("/bin/sh"))); }), "a.cu is a binary file");
    CHECK_HAS(error_from([&] { read_source(folder / "b.cu"); }), "b.cu does not exist");
    CHECK_HAS(error_from([&] { read_source(folder); }), "is a folder");
}

TEST_CASE_FIXTURE(Desk, "a snapshot takes the included headers inside the folder, and nothing else") {
    write("outside.h", "1");
    write("work/unused.h", "2");
    write("work/notes.txt", "3");
    write("work/sub/a.cuh", "#include \"../b.h\"\n#include \"a.cuh\"\n");
    write("work/b.h", "4");
    fs::create_symlink("../outside.h", folder / "work/link.h");
    const fs::path file = write("work/k.cu", R"(#include "sub/a.cuh"
#include "../outside.h"
#include "link.h"
#include "notes.txt"
// #include "unused.h"
)");
    const Snapshot snapshot = take_snapshot(file, "kernel.cu", {});
    CHECK(snapshot.texts.size() == 3);
    CHECK(snapshot.texts.at("cugrade_src/b.h") == "4");
    CHECK(snapshot.names.shown_path("cugrade_src/sub/../b.h") == (folder / "work/b.h").string());

    write("work/unused.h", "5");
    CHECK(take_snapshot(file, "kernel.cu", {}).digest == snapshot.digest);
    write("work/b.h", "6");
    CHECK(take_snapshot(file, "kernel.cu", {}).digest != snapshot.digest);
}

TEST_CASE_FIXTURE(Desk, "supplied files come from the exercise, whatever lies beside the student's file") {
    write("lab/lab.h", "#include \"more/inner.h\"\r\n");
    write("lab/more/inner.h", "ours");
    write("lab/adapter.cu", "adapter");
    write("lab/own.h", "left over");
    write("home/lab.h", std::string(2000, 'x'));
    write("home/more/inner.h", "theirs");
    write("home/own.h", "their own");
    const fs::path file = write("home/k.cu", "#include \"lab.h\"\n#include \"more/inner.h\"\n#include \"own.h\"\n");
    const Snapshot snapshot =
        take_snapshot(file, "kernel.cu", {.source_bytes = 1000}, {folder / "lab", {"lab.h"}, "adapter.cu"});
    CHECK(snapshot.texts.at("cugrade_src/lab.h") == "#include \"more/inner.h\"\n");
    CHECK(snapshot.texts.at("cugrade_src/more/inner.h") == "ours");
    CHECK(snapshot.texts.at("cugrade_src/own.h") == "their own");
    CHECK(snapshot.texts.at(snapshot.adapter) == "adapter");
    CHECK(!snapshot.names.shown_path("cugrade_src/more/../lab.h"));
    CHECK(snapshot.names.shown_path("cugrade_src/own.h") == (folder / "home/own.h").string());
    CHECK(snapshot.names.shown_text("cugrade_src/lab.h(1)") == (folder / "lab/lab.h(1)").string());
}

TEST_CASE_FIXTURE(Desk, "the cache keeps whole entries, mends damaged ones and drops idle ones") {
    const ProcessOptions own_cache("CUGRADE_CACHE", folder);
    int fills = 0;
    const auto fill = [&](const fs::path& draft) { write_file(draft / "file", std::to_string(++fills)); };
    CHECK(error_from([] { cached("test", "a", [](const fs::path&) { throw Error("no"); }); }) == "no");
    CHECK(!find_cached("test", "a"));

    const fs::path entry = cached("test", "a", fill);
    CHECK(read_file(cached("test", "a", fill) / "file") == "1");
    fs::remove(entry / "file");
    CHECK(read_file(cached("test", "a", fill) / "file") == "2");

    const fs::path recent = cached("test", "b", fill);
    fs::last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::hours(3));
    prune_cache();
    CHECK(fs::exists(entry));
    prune_cache({.max_bytes = 0});
    CHECK(!fs::exists(entry));
    CHECK(fs::exists(recent));
}

TEST_CASE_FIXTURE(Desk, "an entry that was changed in any way counts as absent") {
    const ProcessOptions own_cache("CUGRADE_CACHE", folder);
    const auto entry_of = [](const std::string& key) {
        return cached("test", key, [&](const fs::path& draft) {
            write_file(draft / "program", "code of " + key);
            fs::permissions(draft / "program", fs::perms::owner_all);
            write_file(draft / "log", "words of " + key);
        });
    };
    const fs::path entry = entry_of("a");
    SUBCASE("other bytes of the same size") { write_file(entry / "log", "words of b"); }
    SUBCASE("an empty checksum") { write_file(entry / "checksum", ""); }
    SUBCASE("one more file") { write_file(entry / "extra.o", ""); }
    SUBCASE("a program that cannot be run") { fs::permissions(entry / "program", fs::perms::owner_read); }
    SUBCASE("a whole entry in another's place") {
        fs::remove_all(entry);
        fs::rename(entry_of("b"), entry);
    }
    CHECK(!find_cached("test", "a"));
    CHECK(read_file(entry_of("a") / "log") == "words of a");
    CHECK(find_cached("test", "a") == entry);
    CHECK(fs::status(entry.parent_path()).permissions() == fs::perms::owner_all);
}

TEST_CASE("ptxas's errors leave out the generated file") {
    const Finding finding = compile_error(R"(ptxas cugrade_caller.ptx, line 22; error   : Unknown modifier '.bar'
ptxas fatal   : Ptx assembly aborted due to errors
)",
                                          {});
    CHECK(finding.message == "ptxas error   : Unknown modifier '.bar'");
}

TEST_CASE("an error inside a library's template is placed at the user's line, and a flood is cut") {
    FileNames names;
    names.add_file("cugrade_src/kernel.cu", "ex/mine.cu");
    names.add_folder("cugrade_src", "ex");
    std::string log = R"(cugrade_src/kernel.cuh(2): warning #177-D: variable "error: x" was never referenced
/usr/include/algo.h(90): error: no operator "<" matches
          detected during instantiation of "void sort(T) [with T=P]" at line 12 of cugrade_src/kernel.cu
)";
    for (int line = 20; line < 120; ++line) log += "cugrade_src/kernel.cu(" + std::to_string(line) + "): error: \x1b\n";
    const Finding finding = compile_error(log, names);
    CHECK(finding.where == SourceLine{"ex/mine.cu", 12});
    CHECK_HAS(finding.message, "ex/mine.cu(20): error: \\x1b");
    CHECK_HAS(finding.message, "and 96 more errors");
    CHECK(user_warnings(log, names).starts_with("ex/kernel.cuh(2): warning #177-D"));
}

}  // namespace cugrade
