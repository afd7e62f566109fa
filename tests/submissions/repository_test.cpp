#include <fmt/core.h>

#include "harness/sandbox/process.hpp"
#include "tests/submissions/class_folder.hpp"

namespace cugrade {
namespace {

// Runs a script in the folder of submissions, where `commit DAY TEXT` commits vector-add.cu on that day of October.
std::string in_class_folder(const ClassFolder& folder, const std::string& script) {
    const std::string prelude = R"(
        export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=s GIT_COMMITTER_NAME=s EMAIL=s@example.edu
        start() { git init -q -b main "$@"; cd "$1"; }
        on() { export GIT_COMMITTER_DATE="2026-10-$1T12:00:00Z"; }
        commit() { on "$1"; printf %s "$2" > vector-add.cu; git add -A; git commit -qm work; }
    )";
    fs::create_directories(folder.path("class"));
    const Captured captured =
        capture({.arguments = {"/bin/sh", "-ec", prelude + script}, .folder = folder.path("class")});
    INFO(captured.errors);
    REQUIRE(captured.status.succeeded());
    return std::string(trim(captured.output));
}

void set_deadline(ClassFolder& folder) { folder.settings.deadline = read_time("2026-10-10T12:00:00Z").instant; }

}  // namespace

TEST_CASE("a clone is taken at its last commit before the deadline") {
    ClassFolder folder({"vector-add"});
    const std::string hash = in_class_folder(folder, R"(
        (start s1; commit 05 first; commit 10 timely; git rev-parse HEAD; commit 12 late)
        git clone -q --no-local s1 extended; git clone -q --no-local --bare s1 bare.git; git clone -q --depth 2 file://$PWD/s1 shallow
        (start tardy; commit 11 late)
        (start empty)
        git clone -q --depth 1 file://$PWD/s1 tip
        (start backdated; commit 05 timely; commit 12 late; commit 06 backdated)
        (start sha256 --object-format=sha256; commit 05 timely; git gc -q)
        (start merged; commit 01 first; git branch side; commit 02 timely; git checkout -q side; commit 09 aside
         git checkout -q main; on 12; git merge -q -X theirs -m merge side >/dev/null)
    )");
    CHECK(folder.read().graded("s1") == "late");
    CHECK(folder.graded("bare") == "late");
    CHECK(folder.notices("") == "");

    set_deadline(folder);
    folder.settings.extended_until["EXTENDED"] = read_time("2026-10-13").instant;
    folder.read();
    for (const char* id : {"s1", "bare", "shallow", "sha256", "merged"}) CHECK(folder.graded(id) == "timely");
    CHECK(folder.student("s1").commit == hash);
    CHECK(folder.student("s1").submitted_at == folder.settings.deadline);
    CHECK(folder.student("s1").files.at("vector-add").origin == "s1@" + hash.substr(0, 12) + "/vector-add.cu");
    CHECK(folder.others("s1") == Texts{"late at 2026-10-12T12:00:00Z"});
    CHECK(folder.others("merged") == Texts{"aside"});
    CHECK_SAYS(folder.notices(""), "which students set themselves");
    CHECK(folder.graded("extended") == "late");
    CHECK(folder.graded("tardy") == "undecided");
    CHECK_SAYS(folder.notices("tardy"), "was committed after the deadline");
    CHECK(folder.graded("empty") == "missing");
    CHECK_SAYS(folder.notices("tip"), "is a shallow clone");
    CHECK(folder.graded("backdated") == "timely");

    in_class_folder(folder, "tar czf ../class.tgz s1 bare.git");
    folder.settings.submissions = folder.path("class.tgz");
    CHECK(folder.read().graded("s1") == "timely");
    CHECK(folder.graded("bare") == "timely");
}

TEST_CASE("a listed commit wins over dates, and over a branch of its name") {
    ClassFolder folder({"vector-add"});
    const std::string hash = in_class_folder(folder, R"(
        (start s1; commit 05 first; commit 11 listed; h=$(git rev-parse HEAD | cut -c1-10); echo $h; commit 12 later; git branch $h)
        for copy in s2 s3; do cp -r s1 $copy; done; mkdir s4; cp s1/vector-add.cu s4
    )");
    set_deadline(folder);
    folder.roster(fmt::format("id,commit,time\ns1,{0},2026-10-09\ns2,0123456789,\ns3,main,\ns4,{0},\n", hash));
    CHECK(folder.read().graded("s1") == "listed");
    CHECK(folder.student("s1").submitted_at == read_time("2026-10-09").instant);
    CHECK(folder.student("s1").has_date_only);
    CHECK(folder.notices("") == "");
    for (const char* id : {"s2", "s3", "s4"}) CHECK(folder.graded(id) == "undecided");
    CHECK_SAYS(folder.notices("s2"), "has no commit 0123456789");
    CHECK_SAYS(folder.notices("s3"), "`main`, which is not 7 or more digits");
    CHECK_SAYS(folder.notices("s4"), "is not a clone");
}

TEST_CASE("work that was never committed is another reading") {
    ClassFolder folder({"vector-add"});
    in_class_folder(folder, "(start s1; commit 05 first; echo more > vector-add.cu); (start s2; commit 05 first)");
    set_deadline(folder);
    CHECK(folder.read().graded("s1") == "first");
    CHECK_SAYS(folder.notices("s1"), "s1 has work that was never committed");
    CHECK(folder.others("s1") == Texts{"more\n"});
    CHECK(folder.notices("s2") == "");
}

TEST_CASE("nothing in a repository is run or obeyed") {
    ClassFolder folder({"vector-add"});
    in_class_folder(folder, R"(
        printf '#!/bin/sh\ntouch %s/../ran\n' "$PWD" > ../trap; chmod +x ../trap; trap=$PWD/../trap
        (start honest; commit 05 honest)
        (start configured; echo '* filter=f diff=f' > .gitattributes; commit 05 timely; old=$(git rev-parse HEAD:vector-add.cu)
         commit 12 late; git replace $old $(git rev-parse HEAD:vector-add.cu); git pack-refs --all
         git rev-parse HEAD > .git/info/grafts
         for hook in post-checkout reference-transaction post-index-change; do cp $trap .git/hooks/$hook; done
         for key in core.fsmonitor core.pager filter.f.smudge filter.f.clean diff.f.textconv; do git config $key $trap; done)
        (start partial; commit 05 timely; blob=$(git rev-parse HEAD:vector-add.cu | sed 's|..|&/|'); rm -f .git/objects/$blob
         git config remote.origin.url "$PWD/../honest"; git config remote.origin.uploadpack $trap; git config remote.origin.promisor true)
        git clone -q --shared honest borrower
        mkdir pointer; echo 'gitdir: ../honest/.git' > pointer/.git
        cp -r honest linker; rm -rf linker/.git/objects; ln -s ../../honest/.git/objects linker/.git/objects
        cp -r honest piper; rm piper/.git/HEAD; mkfifo piper/.git/HEAD
        (start symbolic; ln -s ../honest/vector-add.cu vector-add.cu; on 05; git add -A; git commit -qm link)
    )");
    const std::string before = files_below(folder.path("class"));
    set_deadline(folder);
    CHECK(folder.read().graded("honest") == "honest");
    CHECK(folder.graded("configured") == "timely");
    for (const char* id : {"partial", "borrower", "pointer", "linker", "piper", "symbolic"}) {
        INFO(folder.notices(id));
        CHECK(folder.graded(id) == "undecided");
    }
    CHECK_SAYS(folder.notices("partial"), "may be a partial one");
    CHECK(!fs::exists(folder.path("ran")));
    CHECK(files_below(folder.path("class")) == before);
}

TEST_CASE("work on another branch is another reading, with a deadline or without") {
    ClassFolder folder({"vector-add"});
    in_class_folder(folder, R"(
        (start local; commit 05 first; git checkout -qb work; commit 07 aside; git checkout -q main)
        git clone -q local fetched
        cp -r local tagged; (cd tagged; git tag -am submit submit work; git branch -qD work)
        (start older; commit 01 first; git checkout -qb old; commit 02 aside; git checkout -q main; commit 05 second)
        (start behind; commit 01 first; git branch feedback; commit 05 second)
        cp -r local damaged; echo 1234567890123456789012345678901234567890 > damaged/.git/refs/heads/work
        git clone -q --bare local unborn.git; git -C unborn.git symbolic-ref HEAD refs/heads/master
    )");
    for (const bool has_deadline : {false, true}) {
        if (has_deadline) set_deadline(folder);
        folder.read();
        for (const char* id : {"local", "fetched", "tagged", "older"}) CHECK(folder.others(id) == Texts{"aside"});
        CHECK(folder.notices("behind") == "");
        CHECK(folder.graded("damaged") == "first");
        CHECK(folder.others("unborn") == Texts{"aside", "first"});
    }
}

TEST_CASE("each late period's last commit is another reading, with its time") {
    ClassFolder folder({"vector-add"});
    in_class_folder(folder, R"(
        (start s1; commit 05 timely; commit 11 draft; commit 11 late; commit 20 later; echo x > notes.md; commit 25 later)
    )");
    set_deadline(folder);
    folder.settings.late_period_seconds = kSecondsInDay;
    CHECK(folder.read().graded("s1") == "timely");
    CHECK(folder.others("s1") == Texts{"late at 2026-10-11T12:00:00Z", "later at 2026-10-20T12:00:00Z"});
    folder.roster("id,time\ns1,2026-10-12 08:00\n");
    CHECK(folder.read().graded("s1") == "late");
}

TEST_CASE("a clone inside a student's folder is read as a clone, unless the work lies outside it") {
    ClassFolder folder({"vector-add"});
    in_class_folder(folder, R"(
        mkdir nested beside; (start nested/lab; commit 05 first; commit 12 late)
        (start beside/library; echo x > a.h; on 05; git add -A; git commit -qm library); printf own > beside/vector-add.cu
    )");
    CHECK(folder.read().graded("nested") == "late");
    CHECK(folder.notices("nested") == "");
    set_deadline(folder);
    CHECK(folder.read().graded("nested") == "first");
    CHECK(folder.others("nested") == Texts{"late at 2026-10-12T12:00:00Z"});
    CHECK(folder.graded("beside") == "own");
    CHECK(!folder.student("beside").submitted_at);
}

}  // namespace cugrade
