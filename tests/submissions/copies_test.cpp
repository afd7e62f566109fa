#include <sys/resource.h>

#include <csignal>

#include "tests/submissions/class_folder.hpp"

namespace cugrade {
namespace {

// While it lives, writes fail as they do on a full disk.
class NoRoom {
public:
    NoRoom() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        ::getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit little = {1000, before_.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &little);
    }
    NoRoom(const NoRoom&) = delete;
    NoRoom& operator=(const NoRoom&) = delete;
    ~NoRoom() {
        ::setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

}  // namespace

TEST_CASE("a second run leaves what is right untouched, and nothing stale") {
    ClassFolder folder;
    folder.put({{"s1/vector-add.cu", "#include \"a.h\"\n"},
                {"s1/a.h", "x"},
                {"s1/matmul.cu", kWork},
                {"s2/matmul.cu", kWork},
                {"s3/matmul.cu", kWork}});
    const fs::path kept = folder.read().student("s3").files.at("matmul").file;
    fs::create_hard_link(kept, folder.path("witness"));
    write_file(folder.path("out/staging/.replaced/kernel.cu"), kWork);
    fs::remove_all(folder.path("class/s2"));
    fs::remove(folder.path("class/s1/matmul.cu"));
    folder.put({{"s1/vector-add.cu", kOtherWork}});
    const std::string handed_in = files_below(folder.path("class"));

    CHECK(folder.read().graded("s1") == kOtherWork);
    CHECK(files_below(folder.path("out/staging")) ==
          ".cugrade-staging .replaced/kernel.cu s1/vector-add/kernel.cu s3/matmul/kernel.cu");
    CHECK(fs::equivalent(kept, folder.path("witness")));
    CHECK(files_below(folder.path("class")) == handed_in);
    CHECK((fs::status(folder.path("out/staging")).permissions() & fs::perms::others_all) == fs::perms::none);
}

TEST_CASE("staging never writes among the submissions, or clears a folder of the user's") {
    ClassFolder folder;
    folder.put({{"s1/vector-add.cu", kWork}});
    write_file(folder.path("out/staging/thesis.tex"), "");
    CHECK_SAYS(folder.error(), "holds files that cugrade did not put there");
    CHECK(fs::exists(folder.path("out/staging/thesis.tex")));
    fs::create_directory_symlink("class", folder.path("link"));
    for (const char* staging : {"class/out/staging", "link/out/staging", "class/", ""}) {
        folder.settings.staging = folder.path(staging);
        CHECK_SAYS(folder.error(), "overlaps the submissions");
    }
    CHECK(files_below(folder.path("class")) == "s1/vector-add.cu");
}

TEST_CASE("a full disk ends the run, and the next one is whole") {
    const std::vector<Packed> entries = {{"s1/vector-add.cu", kWork + std::string(2000, '/')}};
    for (const bool is_packed : {false, true}) {
        ClassFolder folder;
        if (is_packed)
            folder.download(pack(entries));
        else
            folder.put(entries);
        const std::string error = [&] {
            const NoRoom no_room;
            return folder.error();
        }();
        CHECK_SAYS(error, "cannot write");
        CHECK(folder.read().graded("s1") == entries[0].bytes);
    }
}

}  // namespace cugrade
