// probe ACTION [ARGUMENT...] tries one thing and prints "done", "failed", or "trapped" with the call's number.
// It is static, as a guest is.
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <termios.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <thread>

namespace {

using Arguments = char**;

constexpr size_t kMiB = size_t{1} << 20;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;
constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS;

int number(const char* text) { return std::stoi(text); }

void report_trap(int, siginfo_t* info, void*) {
    (void)std::printf("trapped %d", info->si_syscall);
    (void)std::fflush(stdout);
    _exit(0);
}

// As the guest runtime does for the C library's own look-ups.
void answer_opens(int signal, siginfo_t* info, void* context) {
    if (info->si_syscall != SYS_openat) report_trap(signal, info, context);
#if defined(__x86_64__)
    static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RAX] = -ENOENT;
#else
    static_cast<ucontext_t*>(context)->uc_mcontext.regs[0] = -ENOENT;
#endif
}

void on_trap(void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSYS, &action, nullptr);
}

bool ordinary_work(Arguments) {
    on_trap(answer_opens);
    std::string text(20 * kMiB, 'x');
    text.resize(50 * kMiB, 'y');
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::random_device entropy;
    auto thrown = std::async(std::launch::async, [&] { throw std::runtime_error(std::to_string(entropy())); });
    try {
        thrown.get();
        return false;
    } catch (const std::runtime_error&) {
        std::cerr << "caught\n";
    }
    const time_t now = time(nullptr);
    rusage usage{};
    tms ticks{};
    utsname system{};
    struct sysinfo memory {};
    struct stat output {};
    cpu_set_t cores;
    return localtime(&now) != nullptr && clock() >= 0 && getrusage(RUSAGE_SELF, &usage) == 0 && times(&ticks) != -1 &&
           uname(&system) == 0 && sysinfo(&memory) == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0 &&
           std::thread::hardware_concurrency() > 0 && fstat(1, &output) == 0 && S_ISFIFO(output.st_mode) &&
           isatty(1) == 0 && mmap(nullptr, size_t{32} << 40, PROT_NONE, kPrivate | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

// Receives a memory file on descriptor 3, writes to it, and says so.
bool share_memory(Arguments) {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    if (recvmsg(3, &message, 0) != 1) return false;
    int file = -1;
    std::memcpy(&file, control.data() + CMSG_LEN(0), sizeof file);
    void* place = mmap(nullptr, kMiB, PROT_NONE, kPrivate, -1, 0);
    if (mmap(place, kMiB, kReadWrite, MAP_SHARED | MAP_FIXED, file, 0) != place) return false;
    *static_cast<char*>(place) = byte;
    return send(3, &byte, 1, 0) == 1;
}

// Fills a gigabyte in pieces, each of which then stops counting as writable.
bool fill_memory(Arguments) {
    for (int piece = 0; piece < 128; ++piece) {
        void* memory = mmap(nullptr, 8 * kMiB, kReadWrite, kPrivate | MAP_POPULATE, -1, 0);
        if (memory == MAP_FAILED || mprotect(memory, 8 * kMiB, PROT_READ) != 0) return false;
    }
    return sleep(20) == 0;
}

bool start_threads(Arguments arguments) {
    on_trap(answer_opens);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 128 << 10);
    for (int i = 0; i < number(arguments[0]); ++i) {
        pthread_t thread{};
        const auto rest = [](void* nothing) { return sleep(20), nothing; };
        if (pthread_create(&thread, &small_stack, rest, nullptr) != 0) return false;
    }
    return sleep(20) == 0;
}

bool write_file(Arguments arguments) {
    const int file = open(arguments[0], O_WRONLY | O_CREAT | O_TRUNC, 0644);
    return file >= 0 && write(file, "text", 4) == 4;
}

bool use_files(Arguments) {
    struct stat status {};
    return mkdir("folder", 0755) == 0 && close(creat("file", 0644)) == 0 && rename("file", "folder/file") == 0 &&
           stat("folder/file", &status) == 0 && unlink("folder/file") == 0 && rmdir("folder") == 0;
}

bool use_terminal(Arguments) {
    termios modes{};
    return isatty(0) == 1 && tcgetattr(0, &modes) == 0 && tcsetattr(0, TCSANOW, &modes) == 0 && getchar() == 'y';
}

bool stat_path(const char* path, int flags) {
    struct stat status {};
    return fstatat(AT_FDCWD, path, &status, flags) == 0;
}

bool map(int flags, size_t bytes = kMiB) { return mmap(nullptr, bytes, kReadWrite, flags, -1, 0) != MAP_FAILED; }

bool start_process(Arguments) {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    return child > 0;
}

bool lift_limit(Arguments) {
    const rlimit none{RLIM_INFINITY, RLIM_INFINITY};
    return setrlimit(RLIMIT_DATA, &none) == 0;
}

bool spin(Arguments) {
    while (clock() < 20 * CLOCKS_PER_SEC) {
    }
    return true;
}

bool run_as_nobody(Arguments arguments) {
    constexpr uid_t kNobody = 65534;
    return setgroups(0, nullptr) == 0 && setgid(kNobody) == 0 && setuid(kNobody) == 0 &&
           execv(arguments[0], arguments) == 0;
}

}  // namespace

int main(int, char** argv) {
    const std::map<std::string, bool (*)(Arguments)> actions{
        {"ordinary-work", ordinary_work},
        {"share-memory", share_memory},
        {"fill-memory", fill_memory},
        {"start-threads", start_threads},
        {"spin", spin},
        {"write", write_file},
        {"use-files", use_files},
        {"use-terminal", use_terminal},
        {"fork", start_process},
        {"lift-limit", lift_limit},
        {"as-nobody", run_as_nobody},
        {"sleep", [](Arguments) { return sleep(60) == 0; }},
        {"abort", [](Arguments) -> bool { std::abort(); }},
        {"read", [](Arguments a) { return open(a[0], O_RDONLY) >= 0; }},
        {"stat", [](Arguments a) { return stat_path(a[0], 0); }},
        {"stat-as-fstat", [](Arguments a) { return stat_path(a[0], AT_EMPTY_PATH); }},
        {"has-descriptor", [](Arguments a) { return fcntl(number(a[0]), F_GETFD) >= 0; }},
        {"socket", [](Arguments) { return socket(AF_UNIX, SOCK_STREAM, 0) >= 0; }},
        {"system", [](Arguments) { return std::system("exit 0") == 0; }},  // NOLINT(*-command-processor)
        {"exec", [](Arguments a) { return syscall(SYS_execveat, AT_FDCWD, a[0], a, environ, 0, 0) == 0; }},
        {"signal", [](Arguments a) { return kill(number(a[0]), 0) == 0; }},
        {"signal-by-owner", [](Arguments a) { return fcntl(1, F_SETOWN, number(a[0])) == 0; }},
        {"outlive", [](Arguments) { return prctl(PR_SET_PDEATHSIG, 0) == 0; }},
        {"allocate", [](Arguments a) { return map(kPrivate, number(a[0]) * kMiB); }},
        {"map-shared", [](Arguments) { return map(MAP_SHARED | MAP_ANONYMOUS); }},
        {"map-stack", [](Arguments) { return map(kPrivate | MAP_GROWSDOWN); }},
        {"memory-file", [](Arguments) { return memfd_create("probe", 0) >= 0; }},
        {"unshare", [](Arguments) { return unshare(CLONE_FILES) == 0; }},
    };
    on_trap(report_trap);
    (void)std::fputs(actions.at(argv[1])(argv + 2) ? "done" : "failed", stdout);
}
