// Nothing outlasts a check. These tests start cugrade themselves, because a Process would clean up after it.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <functional>

#include "tests/check/faulty_host_code.hpp"

namespace cugrade {
namespace {

struct Running {
    pid_t id = 0;
    std::string name;
    int depth = 0;
};

std::vector<Running> descendants() {
    std::multimap<pid_t, Running> by_parent;
    for (const fs::path& folder : fs::directory_iterator("/proc")) {
        if (folder.filename().string().find_first_not_of("0123456789") != std::string::npos) continue;
        try {
            // "ID (NAME) STATE PARENT ..."
            const std::string status = read_file(folder / "stat");
            const size_t name = status.find('(') + 1;
            const size_t end = status.rfind(')');
            by_parent.insert({std::stoi(status.substr(end + 4)), {std::stoi(status), status.substr(name, end - name)}});
        } catch (const std::exception&) {
            continue;  // It has just ended.
        }
    }
    std::vector<Running> found = {{::getpid()}};
    for (size_t index = 0; index < found.size(); ++index) {
        const auto [first, last] = by_parent.equal_range(found[index].id);
        for (auto child = first; child != last; ++child)
            found.push_back({child->second.id, child->second.name, found[index].depth + 1});
    }
    found.erase(found.begin());
    return found;
}

bool eventually(const std::function<bool()>& holds) {
    constexpr int kTries = 6000;
    constexpr int kPauseUs = 10'000;
    for (int tried = 0; tried < kTries; ++tried) {
        if (holds()) return true;
        ::usleep(kPauseUs);
    }
    return false;
}

bool all_have_ended() {
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    return ended < 0;
}

// cugrade in a process group of its own, as a shell starts it. Whatever it orphans becomes this process's child.
class Job {
public:
    Job(const TemporaryCourse& course, const fs::path& file) : temporary_(course.path() / "tmp") {
        fs::create_directory(temporary_);
        fs::permissions(course.path(), fs::perms::others_exec, fs::perm_options::add);  // For a compiler's own user.
        REQUIRE(::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
        const Command command =
            cugrade_command({"check", "--course", course.path(), "--file", file, "--backend", "sim", "--fresh"},
                            {.environment = {{"TMPDIR", temporary_}}});
        const std::vector<std::string> environment = command.environment.value_or(Message{});
        const std::vector<char*> arguments = c_strings(command.arguments);
        const std::vector<char*> variables = c_strings(environment);
        id_ = ::fork();
        REQUIRE(id_ >= 0);
        if (id_ != 0) return;
        ::setpgid(0, 0);
        std::signal(SIGINT, SIG_DFL);
        ::dup2(::open("/dev/null", O_WRONLY), STDOUT_FILENO);
        ::execve(arguments[0], arguments.data(), variables.data());
        ::_exit(127);
    }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() {
        for (const Running& left : descendants()) ::kill(left.id, SIGKILL);
        eventually(all_have_ended);
        ::prctl(PR_SET_CHILD_SUBREAPER, 0);
    }

    int wait() const {
        int status = 0;
        REQUIRE(::waitpid(id_, &status, 0) == id_);
        return status;
    }

    // The tools and the guest are frozen first, so that they cannot just run to their end.
    void interrupt() const {
        for (const Running& process : descendants()) {
            if (process.id != id_ && process.name != "cugrade-confine") ::kill(process.id, SIGSTOP);
        }
        REQUIRE(::kill(-id_, SIGINT) == 0);
        const int status = wait();
        CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
    }

    bool has_temporary_files() const { return !fs::is_empty(temporary_); }

private:
    fs::path temporary_;
    pid_t id_ = -1;
};

// The depth below this process of the first with that name, or 0.
int depth_of(const std::string& name) {
    for (const Running& process : descendants()) {
        if (process.name == name) return process.depth;
    }
    return 0;
}

}  // namespace

TEST_CASE("a check leaves no process and no temporary file") {
    const FaultyHostCode faulty("abort");
    fs::path file = faulty.file;
    SUBCASE("after running") {}
    SUBCASE("after compiling") { file = faulty.course.write("new.cu", "#error " + faulty.course.path().string()); }
    const Job job(faulty.course, file);
    CHECK(WEXITSTATUS(job.wait()) == 1);
    CHECK(all_have_ended());
    CHECK(!job.has_temporary_files());
}

TEST_CASE("Ctrl-C during compilation leaves no process and no temporary file") {
    const FaultyHostCode faulty("nothing");
    const std::string never_cached = "// " + faulty.course.path().string() + "\n";
    const Job job(faulty.course, faulty.course.write("new.cu", never_cached + read_file(faulty.file)));
    REQUIRE(eventually([&] { return depth_of("nvcc") != 0 && job.has_temporary_files(); }));
    job.interrupt();
    CHECK(eventually(all_have_ended));
    CHECK(!job.has_temporary_files());
}

TEST_CASE("Ctrl-C while solve hangs leaves no process and no temporary file") {
    const FaultyHostCode faulty("sleep without end");
    const Job job(faulty.course, faulty.file);
    // Below the worker is the guest's supervisor, and below that the guest.
    REQUIRE(eventually([] {
        const int worker = depth_of("cugrade-worker");
        const std::vector<Running> all = descendants();
        return worker != 0 && !all.empty() && all.back().depth >= worker + 2 && all.back().name != "cugrade-confine";
    }));
    job.interrupt();
    CHECK(eventually(all_have_ended));
    CHECK(!job.has_temporary_files());
}

}  // namespace cugrade
