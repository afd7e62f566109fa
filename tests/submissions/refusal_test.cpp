#include <sys/stat.h>

#include "tests/submissions/class_folder.hpp"

namespace cugrade {
namespace {

std::string with_a_changed_byte(std::string archive, const std::string& text) {
    archive.at(archive.find(text)) ^= 1;
    return archive;
}

void check_refused_alone(ClassFolder& folder, const std::string& reason) {
    INFO(reason);
    CHECK(folder.read().ids() == "s1 s2");
    CHECK(folder.graded("s1") == "undecided");
    CHECK_SAYS(folder.notices("s1"), reason);
    CHECK(folder.graded("s2") == kWork);
    CHECK(files_below(folder.path("out")) == "staging/.cugrade-staging staging/s2/vector-add/kernel.cu");
}

}  // namespace

TEST_CASE("an unsound entry is refused for its student alone, in their archive or in the class's") {
    std::string deep;
    for (int level = 0; level < 3000; ++level) deep += "d/";
    const std::vector<std::pair<Packed, std::string>> entries = {
        {{"../s2/vector-add.cu", kOtherWork}, "leads out of its archive"},
        {{"a\\..\\..\\vector-add.cu", kOtherWork}, "leads out of its archive"},
        {{deep + "vector-add.cu", kWork}, "more than 40 folders"},
        {{"vector-add.cu", "../s2/vector-add.cu", EntryType::Link}, "is a link"},
        {{"vector-add.cu", "s2/vector-add.cu", EntryType::File, true}, "is a link"},
        {{"work", "../s2", EntryType::Link}, "is a link"},
        {{"vector-add.cu", "", EntryType::Special}, "is a pipe"},
        {{"vector-add.cu", std::string(3 << 20, 'x')}, "is larger than 2 MiB"},
    };
    for (const auto& [entry, reason] : entries) {
        ClassFolder folder({"vector-add"});
        folder.put({{"s1/lab.tar", pack({entry}, ".tar")}, {"s2/vector-add.cu", kWork}});
        check_refused_alone(folder, reason);
        Packed in_class = entry;
        in_class.path = "s1/" + entry.path;
        folder.download(pack({in_class, {"s2/vector-add.cu", kWork}}, ".tar"));
        check_refused_alone(folder, reason);
    }
}

TEST_CASE("an absolute path is written nowhere") {
    ClassFolder folder;
    const Packed absolute = {folder.path("written.cu"), kWork};
    folder.download(pack(
        {absolute, {"../up.cu", kWork}, {"all/s1/vector-add.cu", kWork}, {"all/s2/lab.tar", pack({absolute}, ".tar")}},
        ".tar"));
    CHECK(folder.read().ids() == "s1 s2");
    CHECK(!fs::exists(absolute.path));
    CHECK_SAYS(folder.notices(""), "written.cu has a path that leads out");
    CHECK_SAYS(folder.notices(""), "../up.cu has a path that leads out");
    CHECK_SAYS(folder.notices("s2"), "leads out");
}

TEST_CASE("an unsound archive is refused for its student alone") {
    const std::vector<Packed> work = {{"vector-add.cu", kWork}};
    std::string nested = pack(work);
    for (int level = 0; level < 3; ++level) nested = pack({{"inner.zip", nested}});
    const std::vector<std::pair<std::string, std::string>> archives = {
        {"", "is damaged, cut short, or not"},
        {"Rar!\x1a\x07 and so on", "not a zip, tar or 7z archive"},
        {pack(work).substr(0, 100), "cut short"},
        {pack(work, ".tar").substr(0, 520), "is damaged"},
        {with_a_changed_byte(pack(work, ".zip", "zip:compression=store"), "work"), "is damaged"},
        {pack(work, ".zip", "zip:encryption=aes256"), "is encrypted"},
        {nested, "lies inside 3 other archives"},
        {pack({work[0], {"zeros", std::string(65 << 20, '\0')}}, ".tar.gz"), "to more than 64 MiB"},
        {pack(std::vector<Packed>(50'001, {"x", ""}), ".tar"), "past 50,000 files"},
    };
    for (const auto& [archive, reason] : archives) {
        ClassFolder folder({"vector-add"});
        folder.put({{"s1.zip", archive}, {"s2/vector-add.cu", kWork}});
        check_refused_alone(folder, reason);
    }
}

TEST_CASE("a damaged entry of the class's zip costs only that entry") {
    ClassFolder folder({"vector-add"});
    const std::vector<Packed> entries = {{"s1/vector-add.cu", kOtherWork}, {"s2/vector-add.cu", kWork}};
    folder.download(with_a_changed_byte(pack(entries, ".zip", "zip:compression=store"), "other_work"));
    check_refused_alone(folder, "s1/vector-add.cu is damaged");
    std::string deflated = pack(entries);
    constexpr size_t kNameOffset = 30;
    const size_t extra_bytes = static_cast<unsigned char>(deflated[kNameOffset - 2]);
    deflated[kNameOffset + entries[0].path.size() + extra_bytes] = '\xff';  // No such kind of block.
    folder.download(deflated);
    check_refused_alone(folder, "s1/vector-add.cu is damaged");
}

TEST_CASE("a student who fills the class's archive is refused") {
    std::vector<Packed> entries = {{"s2/vector-add.cu", kWork}, {"s1/vector-add.cu", kWork}};
    for (int index = 0; index < 34; ++index)
        entries.push_back({"s1/" + std::to_string(index) + "/a.h", std::string(2 << 20, ' ')});
    ClassFolder folder({"vector-add"});
    folder.download(pack(entries, ".zip", "zip:compression-level=1"));
    check_refused_alone(folder, "s1 holds more than");
}

TEST_CASE("links and pipes on disk are not followed") {
    ClassFolder folder({"vector-add"});
    folder.put({{"s2/vector-add.cu", kWork}});
    fs::create_directory_symlink("s2", folder.path("class/s1"));
    check_refused_alone(folder, "s1 is a link");
    fs::remove(folder.path("class/s1"));
    folder.put({{"s1/vector-add.cu", "#include \"a.h\"\n" + kWork}});
    fs::create_symlink("../s2/vector-add.cu", folder.path("class/s1/a.h"));
    CHECK(folder.read().graded("s1") == "undecided");
    CHECK_SAYS(folder.notices("s1"), "s1/a.h is a link");
    CHECK(read_file(folder.path("out/staging/s1/vector-add/a.h")).empty());
    fs::remove(folder.path("class/s1/vector-add.cu"));
    REQUIRE(::mkfifo(folder.path("class/s1/vector-add.cu").c_str(), 0600) == 0);
    check_refused_alone(folder, "is a pipe");
}

TEST_CASE("a refusal leaves the student's other files graded") {
    ClassFolder folder;
    folder.put({{"s1/vector-add.cu", kWork}, {"s1/matmul.cu", kStub}});
    fs::create_symlink("build/compile_commands.json", folder.path("class/s1/compile_commands.json"));
    CHECK(folder.read().graded("s1") == kWork);
    CHECK(folder.graded("s1", "matmul") == kStub);
    CHECK_SAYS(folder.notices("s1"), "refused: s1/compile_commands.json is a link");
}

TEST_CASE("names that no folder could hold are still read") {
    ClassFolder folder({"vector-add"});
    folder.download(pack({{"s1/vector-add.cu", kWork},
                          {"s1/vector-add.cu", kOtherWork},
                          {"s2/a", ""},
                          {"s2/a/vector-add.cu", kWork},
                          {"s3/" + std::string(300, 'x') + "/vector-add.cu", kWork},
                          {"\x90l\x8ave\\vector-add.cu", kWork}}));
    CHECK(folder.read().graded("s1") == "undecided");
    for (const char* id : {"s2", "s3", "Élève"}) CHECK(folder.graded(id) == kWork);
}

}  // namespace cugrade
