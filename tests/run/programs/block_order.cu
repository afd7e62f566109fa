// Right code in which blocks see each other, and mistakes that come close to it. The argument chooses one of them.
// With no argument, all the right ones run.
#include <cstdio>
#include <cstring>
#include <cuda/atomic>

constexpr int kBlocks = 12;
constexpr int kThreads = 64;
constexpr int kCount = kBlocks * kThreads;

// All of it starts at zero. Each kernel leaves kCount in `total`.
struct Memory {
    int total, tickets, lock, best;
    int per_block[kBlocks], flags[kBlocks], slots[kCount];
};

__global__ void chained(Memory* m) {
    if (threadIdx.x != 0) return;
    const int b = blockIdx.x;
    volatile int* flags = m->flags;
    while (b > 0 && flags[b - 1] == 0) {
    }
    __threadfence();
    m->per_block[b] = kThreads + (b > 0 ? m->per_block[b - 1] : 0);
    __threadfence();
    flags[b] = 1;
    if (b == kBlocks - 1) m->total = m->per_block[b];
}

// Atomics of a block's scope stay within their block. The last block gathers, and resets the counter.
template <bool kFenceReaches>
__global__ void last_block(Memory* m) {
    atomicAdd_block(&m->per_block[blockIdx.x], 1);
    __syncthreads();
    if (threadIdx.x != 0) return;
    kFenceReaches ? __threadfence() : __threadfence_block();
    if (atomicAdd(&m->tickets, 1) != kBlocks - 1) return;
    __threadfence();
    for (int b = 0; b < kBlocks; ++b) m->total += ((volatile int*)m->per_block)[b];  // small-fence
    *(volatile int*)&m->tickets = 0;
}

__global__ void locked(Memory* m) {
    if (threadIdx.x % 32 != 0) return;
    while (*(volatile int*)&m->lock != 0 || atomicCAS(&m->lock, 0, 1) != 0) {
    }
    __threadfence();
    m->total += 32;
    __threadfence();
    *(volatile int*)&m->lock = 0;
}

template <cuda::thread_scope kScope>
__global__ void by_reference(Memory* m) {
    cuda::atomic_ref<int, kScope>(m->total).fetch_add(1, cuda::memory_order_relaxed);  // small-atomic
}

__device__ __noinline__ int take(int* counter) { return atomicAdd(counter, 1); }

__global__ void look_then_call(Memory* m) {
    if (m->tickets < kCount / 2 && take(&m->tickets) < kCount / 2) atomicAdd(&m->total, 2);
}

// Each thread looks before it takes a slot, and goes on while there are any.
__global__ void look_then_take(Memory* m) {
    while (m->tickets < kCount) {
        const int slot = atomicAdd(&m->tickets, 1);
        if (slot < kCount) atomicAdd(&m->total, ++m->slots[slot]);
    }
}

__global__ void double_checked(Memory* m) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    int old = m->best;
    if (-i < old) old = atomicMin(&m->best, -i);
    m->slots[i] = old;
    for (int seen = m->total; seen < i + 1;) {
        const int found = atomicCAS(&m->total, seen, i + 1);
        if (found == seen) break;
        seen = found;
    }
}

// All read a word, all meet at a barrier of their own making, and then one thread changes the word.
__global__ void grid_barrier(Memory* m) {
    m->slots[blockIdx.x * kThreads + threadIdx.x] = m->total;
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    atomicAdd(&m->tickets, 1);
    if (blockIdx.x != 0) return;
    while (*(volatile int*)&m->tickets < kBlocks) {
    }
    __threadfence();
    *(volatile int*)&m->tickets = 0;
    m->total = kCount;
}

__global__ void highest_block(Memory* m) {
    if (threadIdx.x != 0) return;
    const int before = atomicAdd(&m->tickets, kThreads);  // highest-block
    if (blockIdx.x == kBlocks - 1) m->total = before + kThreads;
}

// The block with the last ticket need not be the last to add.
__global__ void ticket_first(Memory* m) {
    if (threadIdx.x != 0) return;
    const bool is_last = atomicAdd(&m->tickets, 1) == kBlocks - 1;  // ticket-first
    const int before = atomicAdd(&m->best, kThreads);
    if (is_last) m->total = before + kThreads;
}

__global__ void warp_tail(Memory* m) {
    __shared__ volatile int part[kThreads];
    const int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();
    if (t >= 32) return;
    part[t] += part[t + 32];
    part[t] += part[t + 16];  // warp-tail
    part[t] += part[t + 8];
    part[t] += part[t + 4];
    part[t] += part[t + 2];
    part[t] += part[t + 1];
    if (t == 0) atomicAdd(&m->total, part[0]);
}

int main(int count, char** words) {
    const struct {
        const char* name;
        void (*kernel)(Memory*);
    } kernels[] = {{"", chained},
                   {"", last_block<true>},
                   {"", locked},
                   {"", by_reference<cuda::thread_scope_device>},
                   {"", look_then_take},
                   {"", look_then_call},
                   {"", double_checked},
                   {"", grid_barrier},
                   {"small-fence", last_block<false>},
                   {"small-atomic", by_reference<cuda::thread_scope_block>},
                   {"highest-block", highest_block},
                   {"ticket-first", ticket_first},
                   {"warp-tail", warp_tail}};
    // A second argument names a file, which shows how often the program has changed anything.
    if (FILE* log = count > 2 ? fopen(words[2], "a") : nullptr) {
        fputs("ran\n", log);
        fclose(log);
    }
    Memory* memory;
    cudaMalloc(&memory, sizeof(Memory));
    for (const auto& each : kernels) {
        if (strcmp(each.name, count > 1 ? words[1] : "") != 0) continue;
        int total = 0;
        cudaMemset(memory, 0, sizeof(Memory));
        each.kernel<<<kBlocks, kThreads>>>(memory);
        cudaMemcpy(&total, &memory->total, sizeof total, cudaMemcpyDeviceToHost);
        if (total != kCount) return 1;
    }
    cudaFree(memory);
    puts("ok");
}
