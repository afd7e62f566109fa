#include <sys/resource.h>

#include <csignal>

#include "tests/submissions/office.hpp"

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
    Office office;
    office.put({{"s1/vector-add.cu", "#include \"a.h\"\n"},
                {"s1/a.h", "x"},
                {"s1/matmul.cu", kWork},
                {"s2/matmul.cu", kWork},
                {"s3/matmul.cu", kWork}});
    const fs::path kept = office.take().student("s3").files.at("matmul").file;
    fs::create_hard_link(kept, office.path("witness"));
    write_file(office.path("out/staging/.replaced/kernel.cu"), kWork);
    fs::remove_all(office.path("class/s2"));
    fs::remove(office.path("class/s1/matmul.cu"));
    office.put({{"s1/vector-add.cu", kOtherWork}});
    const std::string handed_in = files_below(office.path("class"));

    CHECK(office.take().graded("s1") == kOtherWork);
    CHECK(files_below(office.path("out/staging")) ==
          ".cugrade-staging .replaced/kernel.cu s1/vector-add/kernel.cu s3/matmul/kernel.cu");
    CHECK(fs::equivalent(kept, office.path("witness")));
    CHECK(files_below(office.path("class")) == handed_in);
    CHECK((fs::status(office.path("out/staging")).permissions() & fs::perms::others_all) == fs::perms::none);
}

TEST_CASE("staging never writes among the submissions, or clears a folder of the user's") {
    Office office;
    office.put({{"s1/vector-add.cu", kWork}});
    write_file(office.path("out/staging/thesis.tex"), "");
    CHECK_SAYS(office.error(), "holds files that cugrade did not put there");
    CHECK(fs::exists(office.path("out/staging/thesis.tex")));
    fs::create_directory_symlink("class", office.path("link"));
    for (const char* staging : {"class/out/staging", "link/out/staging", "class/", ""}) {
        office.settings.staging = office.path(staging);
        CHECK_SAYS(office.error(), "overlaps the submissions");
    }
    CHECK(files_below(office.path("class")) == "s1/vector-add.cu");
}

TEST_CASE("a full disk ends the run, and the next one is whole") {
    const std::vector<Packed> entries = {{"s1/vector-add.cu", kWork + std::string(2000, '/')}};
    for (const bool is_packed : {false, true}) {
        Office office;
        if (is_packed)
            office.download(pack(entries));
        else
            office.put(entries);
        const std::string error = [&] {
            const NoRoom no_room;
            return office.error();
        }();
        CHECK_SAYS(error, "cannot write");
        CHECK(office.take().graded("s1") == entries[0].bytes);
    }
}

}  // namespace cugrade
