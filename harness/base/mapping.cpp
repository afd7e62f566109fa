#include "harness/base/mapping.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace cugrade {
namespace {

// Below this the heap is quicker than fresh pages.
constexpr size_t kOwnPagesFrom = size_t{1} << 20;

}  // namespace

void populate(void* pages, size_t bytes) {
    constexpr int kPopulateForWriting = 23;  // Older C libraries have no name for it.
    madvise(pages, bytes, kPopulateForWriting);
}

Mapping::Mapping(size_t bytes) : bytes_(bytes) {
    if (bytes < kOwnPagesFrom) {
        data_ = std::calloc(bytes + 1, 1);
        if (data_ == nullptr) throw std::bad_alloc();
        return;
    }
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    madvise(pages, bytes, MADV_HUGEPAGE);
    data_ = pages;
}

Mapping::~Mapping() {
    if (bytes_ < kOwnPagesFrom) {
        std::free(data_);
    } else {
        munmap(data_, bytes_);
    }
}

}  // namespace cugrade
