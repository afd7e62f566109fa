#include "grader/instructor/handout/target_folder.hpp"

#include <doctest/doctest.h>

#include "grader/instructor/handout/links.hpp"
#include "harness/base/error.hpp"
#include "harness/sandbox/scratch.hpp"

namespace cugrade {

using Paths = std::vector<fs::path>;

TEST_CASE("a fix replaces and removes only what nobody has changed") {
    const LockedFolder scratch;
    const fs::path& folder = scratch.path();
    write_file(folder / "README.md", "there before");
    update_folder(
        {{"README.md", "1"}, {"a/kernel.cu", "1"}, {"b/kernel.cu", "1"}, {"c/kernel.cu", "1"}, {"d/kernel.cu", "1"}},
        folder);
    write_file(folder / "a/kernel.cu", "work");
    write_file(folder / "c/kernel.cu", "more work");
    write_file(folder / "b/mine.cuh", "a header");

    const FileSet fix = {{"README.md", "2"}, {"a/kernel.cu", "2"}, {"b/kernel.cu", "2"}};
    const FolderChanges changes = update_folder(fix, folder);
    CHECK(changes.written == Paths{"b/kernel.cu"});
    CHECK(changes.removed == Paths{"d/kernel.cu"});
    CHECK(changes.kept == Paths{"README.md", "a/kernel.cu", "c/kernel.cu"});
    FileSet found = read_folder(folder);
    CHECK(update_folder(fix, folder).written.empty());
    CHECK(read_folder(folder) == found);
    found.erase(".cugrade-kit/handout.json");
    CHECK(found == FileSet{{"README.md", "there before"},
                           {"a/kernel.cu", "work"},
                           {"b/kernel.cu", "2"},
                           {"b/mine.cuh", "a header"},
                           {"c/kernel.cu", "more work"}});
    CHECK(!fs::exists(folder / "d"));
}

TEST_CASE("what a broken-off run wrote is not taken for a student's work") {
    const LockedFolder scratch;
    update_folder({{"a", "1"}, {"b", "1"}}, scratch.path());
    write_file(scratch.path() / "c", "in the way of a folder");
    CHECK_THROWS(update_folder({{"a", "2"}, {"c/d", "2"}}, scratch.path()));
    REQUIRE(read_file(scratch.path() / "a") == "2");
    CHECK(update_folder({{"a", "3"}}, scratch.path()).written == Paths{"a"});
}

TEST_CASE("nothing is written or removed through a link") {
    const LockedFolder scratch;
    const fs::path folder = scratch.path() / "handout";
    update_folder({{"a/kernel.cu", "1"}}, folder);
    fs::rename(folder / "a", scratch.path() / "elsewhere");
    fs::create_directory_symlink("../elsewhere", folder / "a");
    CHECK(update_folder({{"a/kernel.cu", "2"}}, folder).kept == Paths{"a/kernel.cu"});
    CHECK(update_folder({}, folder).removed.empty());
    CHECK(read_file(scratch.path() / "elsewhere/kernel.cu") == "1");
}

TEST_CASE("a manifest that cannot be read stops the run before any change") {
    const LockedFolder scratch;
    for (const char* manifest : {"<<<<<<< HEAD", R"({"format": 2, "files": {}})"}) {
        write_file(scratch.path() / ".cugrade-kit/handout.json", manifest);
        CHECK_THROWS_AS(update_folder({{"a", "1"}}, scratch.path()), Error);
        CHECK(!fs::exists(scratch.path() / "a"));
    }
}

TEST_CASE("a link to what is not handed out becomes its words") {
    const FileSet files = {{"docs/primer.md", ""}, {"exercises/01-a/README.md", ""}};
    const auto mended = [&](const char* text) { return without_dead_links(text, "docs/primer.md", files); };
    CHECK(mended("See [b](../exercises/02-b/README.md#top) and ![a map](map.png).") == "See b and a map.");
    CHECK(mended("- [x[i]\n  and y](<a b.md> \"A (title)\"), [![p](p(1).png)](b.md)") == "- x[i]\n  and y, p");
    CHECK(mended("[![p](p.png)](primer.md) `[b](b.md)` [b](b.md)") == "[p](primer.md) `[b](b.md)` b");
    CHECK(mended("    f[i](x);\n\n~~~\nf[i](x);\n~~~\n\\[a](x) [b](x)") ==
          "    f[i](x);\n\n~~~\nf[i](x);\n~~~\n\\[a](x) b");
    CHECK(linked_files("![a map][m]\n\n[m]: a%20map.png", "docs/primer.md") == Paths{"docs/a map.png"});
    for (const char* text : {"[a](../exercises/01-a/README.md#top)", "[a](../exercises/01-a)", "[up](#warps)",
                             "[web](https://example.edu/x)", "`f[i](x)`", "```\nf[i](x);\n```", "a ` and [open](", "`"})
        CHECK(mended(text) == text);
}

}  // namespace cugrade
