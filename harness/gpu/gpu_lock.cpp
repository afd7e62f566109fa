#include "harness/gpu/gpu_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "harness/base/error.hpp"

namespace cugrade::gpu {
namespace {

// Always in /tmp, whatever $TMPDIR says, since everyone has to agree. Reading is all that a lock needs.
Descriptor open_lock(const std::string& name) {
    const std::string path = "/tmp/cugrade-gpu-" + name;
    constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    Descriptor file(open(path.c_str(), kFlags | O_CREAT | O_EXCL, 0444));
    if (file) fchmod(file.get(), 0444);
    if (!file) file = Descriptor(open(path.c_str(), kFlags));
    if (!file) throw_system_error("cannot open the GPU's lock, " + path);
    return file;
}

void lock(const Descriptor& file, int how) {
    while (flock(file.get(), how) != 0) {
        if (errno != EINTR) throw_system_error("cannot lock the GPU");
    }
}

}  // namespace

GpuLock::GpuLock(const std::string& gpu_id)
    : lock_(open_lock(gpu_id + ".lock")), queue_lock_(open_lock(gpu_id + ".queue")) {}

void GpuLock::let_go() {
    is_held_ = false;
    lock(lock_, LOCK_UN);
}

void GpuLock::take(int how) {
    let_go();
    lock(queue_lock_, LOCK_EX);
    lock(lock_, how);
    lock(queue_lock_, LOCK_UN);
    is_held_ = true;
}

void GpuLock::share() { take(LOCK_SH); }

void GpuLock::take_alone() { take(LOCK_EX); }

}  // namespace cugrade::gpu
