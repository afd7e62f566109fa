// Preloaded into cugrade's processes, it plays the system that $MOCK_SYSTEM names.
//
//     39-bits   Nothing can be mapped at 512 GiB or above on request.
//     9p        Landlock's rules do not hold below $MOCK_FOLDER, and statfs says 9p there.
//     fuse      The same, but statfs does not give it away.
//     gvisor    No subreaper, no RLIMIT_DATA, and no parts of VmRSS.
#include <dlfcn.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>

namespace {

bool is_mocking(std::string_view system) {
    const char* chosen = std::getenv("MOCK_SYSTEM");
    return chosen != nullptr && chosen == system;
}

bool is_in_mock_folder(std::string_view path) {
    const char* folder = std::getenv("MOCK_FOLDER");
    return folder != nullptr && path.starts_with(folder);
}

template <class Result, class... Arguments>
Result call_real(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// Each takes the name of the C library's function from its label.
void* mock_mmap(void* address, size_t bytes, int rights, int flags, int file, off_t offset) asm("mmap");
int mock_statfs(const char* path, struct statfs* system) asm("statfs");
long mock_syscall(long number, long a, const char* b, const char* c, long d, long e, long f) asm("syscall");
int mock_prctl(int option, long a, long b, long c, long d) asm("prctl");
int mock_setrlimit(int resource, const rlimit* value) asm("setrlimit");
ssize_t mock_read(int file, char* data, size_t bytes) asm("read");

void* mock_mmap(void* address, size_t bytes, int rights, int flags, int file, off_t offset) {
    const bool is_too_high = is_mocking("39-bits") && reinterpret_cast<uintptr_t>(address) >> 39 != 0;
    return call_real<void*>("mmap", is_too_high ? nullptr : address, bytes, rights, flags, file, offset);
}

int mock_statfs(const char* path, struct statfs* system) {
    const int result = call_real<int>("statfs", path, system);
    if (is_mocking("9p") && is_in_mock_folder(path)) system->f_type = V9FS_MAGIC;
    return result;
}

long mock_syscall(long number, long a, const char* b, const char* c, long d, long e, long f) {
    constexpr long kLandlockAddRule = 445;
    if (number == kLandlockAddRule) {
        int target = 0;
        std::memcpy(&target, c + sizeof(uint64_t), sizeof target);
        if (is_in_mock_folder(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(target)).native()))
            return 0;
    }
    return call_real<long>("syscall", number, a, b, c, d, e, f);
}

int mock_prctl(int option, long a, long b, long c, long d) {
    constexpr int kUnknownOption = -1;
    return call_real<int>("prctl", is_mocking("gvisor") && option == PR_SET_CHILD_SUBREAPER ? kUnknownOption : option,
                          a, b, c, d);
}

int mock_setrlimit(int resource, const rlimit* value) {
    return is_mocking("gvisor") && resource == RLIMIT_DATA ? 0 : call_real<int>("setrlimit", resource, value);
}

ssize_t mock_read(int file, char* data, size_t bytes) {
    const auto size = call_real<ssize_t>("read", file, data, bytes);
    const std::string_view text(data, size > 0 && is_mocking("gvisor") ? size : 0);
    if (const size_t at = text.find("\nRssAnon:"); text.starts_with("Name:") && at != std::string_view::npos)
        data[at + 1] = '-';
    return size;
}
