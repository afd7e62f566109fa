// The state and the kind of the machine never change a verdict. At worst they are an error.
#include <csignal>
#include <future>

#include "tests/check/faulty_host_code.hpp"

namespace cugrade {
namespace {

CompletedProcess check_after(const std::string& commands, const FaultyHostCode& faulty) {
    return run_program({"/bin/bash", "-c", commands + R"( && exec "$@")", "bash", binary_folder() / "cugrade", "check",
                        "twice", "--file", faulty.file, "--backend", "sim", "--fresh"},
                       faulty.course.inside());
}

ProcessOptions on_mock_system(const std::string& system, const TemporaryCourse& course) {
    return {course.path(), {{"LD_PRELOAD", binary_folder() / "libmock-system.so"}, {"MOCK_SYSTEM", system}}};
}

// A guest's working folder is hidden, but its parent, the supervisor, has that of the command.
void signal_guests_in(const fs::path& folder, int signal) {
    for (const fs::path& process : fs::directory_iterator("/proc")) {
        try {
            const std::string status = read_file(process / "status");
            const fs::path parent = fs::path("/proc") / trim(before(after(status, "PPid:"), "\n"));
            if (fs::read_symlink(process / "exe").filename() == "guest" && fs::read_symlink(parent / "cwd") == folder)
                ::kill(std::stoi(process.filename()), signal);
        } catch (const std::exception&) {
            continue;  // It is no process, or has just ended.
        }
    }
}

}  // namespace

TEST_CASE("a low hard limit is an error that names it") {
    const FaultyHostCode faulty("nothing");
    for (const std::string limit : {"-f 1000", "-v 2000000", "-d 1000000", "-s 64", "-t 100", "-n 100"}) {
        const CompletedProcess process = check_after("ulimit " + limit, faulty);
        INFO(process);
        CHECK(process.status == 2);
        CHECK(contains(process.errors, "`ulimit -H " + replace_all(limit, " ", "` is ")));
    }
}

TEST_CASE("soft limits, a closed umask and the compilers' variables change nothing") {
    FaultyHostCode faulty("nothing");
    const std::string never_cached = "// " + faulty.course.path().string() + "\n";
    faulty.file = faulty.course.write("new.cu", read_file(faulty.file) + never_cached);
    const CompletedProcess process = check_after(
        "ulimit -S -f 1 -v 300000 -d 100000 -s 64 -t 1 -n 16 -m 1000 && umask 777 && "
        "export NVCC_PREPEND_FLAGS=--wrong CPATH=/ GCC_EXEC_PREFIX=/none/ LC_ALL=de_DE",
        faulty);
    CHECK_MESSAGE(process.status == 0, process);
}

TEST_CASE("a program that is killed from outside each time is an error") {
    const FaultyHostCode faulty("sleep without end");
    for (const int signal : {SIGKILL, SIGTERM}) {
        auto checking = std::async(std::launch::async, [&] { return faulty.check(); });
        while (checking.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
            signal_guests_in(faulty.course.path(), signal);
        const Checked checked = checking.get();
        INFO(checked);
        CHECK(checked.status() == "error");
        CHECK(contains(checked.process.errors, "the machine stopped the program"));
    }
}

TEST_CASE("with 39 address bits, host memory lies lower") {
    const FaultyHostCode faulty("print a pinned address");
    const Checked checked = check_file("twice", faulty.file, "sim", on_mock_system("39-bits", faulty.course));
    INFO(checked);
    REQUIRE(checked.status() == "pass");
    CHECK(std::stoull(checked.result.at("printed").get<std::string>()) < uint64_t{1} << 39);
}

TEST_CASE("where Landlock's rules do not hold, another layer takes its place") {
    for (const char* system : {"9p", "fuse"}) {
        const FaultyHostCode faulty("nothing");
        const fs::path scratch = fs::temp_directory_path();
        const std::string never_cached = "// " + faulty.course.path().string() + "\n";
        const fs::path file = faulty.course.write("new.cu", read_file(solution_of("02-vector-add")) + never_cached);
        ProcessOptions process_options = on_mock_system(system, faulty.course);
        process_options.environment["MOCK_FOLDER"] = fs::canonical(scratch);
        CHECK(!contains(run_cugrade({"doctor"}, process_options).output, "the compiler: seccomp, landlock"));
        process_options.folder = source_folder();
        const Checked checked = check_file("vector-add", file, "sim", process_options);
        CHECK_MESSAGE(checked.status() == "pass", checked);
    }
}

}  // namespace cugrade
