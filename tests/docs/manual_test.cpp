// The manual, the lessons and the comments that name a page all lead somewhere.
#include <doctest/doctest.h>

#include <cctype>
#include <set>

#include "grader/instructor/handout/links.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

fs::path checkout() { return CUGRADE_SOURCE_DIR; }

std::vector<fs::path> files_in(std::initializer_list<const char*> folders) {
    std::vector<fs::path> files;
    for (const char* folder : folders) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(checkout() / folder)) {
            if (entry.is_regular_file()) files.push_back(entry.path());
        }
    }
    return files;
}

// As GitHub makes them of the headings.
std::set<std::string> anchors_of(const fs::path& page) {
    std::set<std::string> anchors;
    bool is_code = false;
    for (const std::string& line : split(read_file(page), '\n')) {
        if (trim(line).starts_with("```")) is_code = !is_code;
        if (is_code || !line.starts_with('#')) continue;
        std::string anchor;
        for (const unsigned char letter : after(line, "# ")) {
            if (letter == ' ' || letter == '-') anchor += '-';
            if (std::isalnum(letter) != 0 || letter == '_') anchor += static_cast<char>(std::tolower(letter));
        }
        anchors.insert(anchor);
    }
    return anchors;
}

void check_links(const std::string& text, const fs::path& page) {
    // linked_files drops what follows a #, and keeps a |.
    for (const fs::path& link : linked_files(replace_all(text, "#", "|"), page)) {
        const std::string name = link.filename();
        const fs::path file = name.starts_with('|') ? page : link.parent_path() / before(name, "|");
        const std::string anchor(after(name, "|"));
        const bool resolves = fs::exists(file) && (anchor.empty() || anchors_of(file).contains(anchor));
        CHECK_MESSAGE(resolves, page.string(), " links to ", file.string(), "#", anchor);
    }
}

}  // namespace

TEST_CASE("every link and anchor resolves") {
    check_links(read_file(checkout() / "README.md"), checkout() / "README.md");
    check_links(read_file(checkout() / "grader/instructor/handout/template/README.md"), checkout() / "README.md");
    for (const fs::path& file : files_in({"docs", "exercises", "examples", "tests", "bench"})) {
        if (file.extension() == ".md") check_links(read_file(file), file);
    }
}

TEST_CASE("every page that code or a comment names exists") {
    for (const fs::path& file : files_in({"grader", "harness", "cmake", "scripts", "schema", "examples", "bench"})) {
        const std::string text = read_file(file);
        for (std::string_view rest = after(text, "docs/"); !rest.empty(); rest = after(rest, "docs/")) {
            const std::string_view stem = rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz-"));
            if (!rest.substr(stem.size()).starts_with(".md")) continue;
            const std::string page = "docs/" + std::string(stem) + ".md";
            CHECK_MESSAGE(fs::exists(checkout() / page), file.string(), " names ", page);
        }
    }
}

TEST_CASE("the README leads to every page") {
    const std::string readme = read_file(checkout() / "README.md");
    for (const fs::path& file : files_in({"docs"})) {
        const std::string link = "(docs/" + file.filename().string() + ")";
        if (file.extension() == ".md") CHECK_MESSAGE(contains(readme, link), link);
    }
}

TEST_CASE("every kind of finding has its row") {
    const std::string page = read_file(checkout() / "docs/findings.md");
    for (const std::string& kind : kind_names()) CHECK_MESSAGE(contains(page, "\n| `" + kind + "` |"), kind);
}

}  // namespace cugrade
