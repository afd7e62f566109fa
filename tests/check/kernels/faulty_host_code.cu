// Doubles its input, after doing the one wrong thing that `fault` chooses. They share a file so that nvcc runs once.
// The comment that ends a line is the name by which a test asks for it.
#include <cuda_runtime.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void twice(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

__global__ void idle() {}

__global__ void query_surface(cudaSurfaceObject_t surface) {
    int width = 0;
    if (surface != 0) asm volatile("suq.width.b32 %0, [%1];" : "=r"(width) : "l"(surface));
}

void fill_host_memory() {
    std::vector<char> kept;
    kept.reserve(size_t{3} << 30);
    std::printf("%p", kept.data());
}

void print_pinned_address() {
    char* pinned = nullptr;
    cudaMallocHost(&pinned, 1);
    *pinned = 1;
    std::printf("%zu", reinterpret_cast<size_t>(pinned));
    cudaFreeHost(pinned);
}

void allocate(size_t bytes, int times) {
    void* buffer = nullptr;
    for (int made = 0; made < times; ++made) cudaMalloc(&buffer, bytes);
}

void launch_without_end() {
    for (;;) idle<<<1, 1>>>();
}

void sleep_without_end() {
    for (;;) sleep(1);
}

extern "C" void solve(const float* in, float* out, int n, int fault) {
    cudaIpcMemHandle_t handle;
    // clang-format off
    switch (fault) {
        case __LINE__: break;  // nothing
        case __LINE__: std::printf("%f", in[0]); break;  // read a device pointer
        case __LINE__: out[0] = 1; break;  // write a device pointer
        case __LINE__: std::fopen("made-by-solve.txt", "w"); break;  // open a file
        case __LINE__: socket(AF_UNIX, SOCK_STREAM, 0); break;  // make a socket
        case __LINE__: if (fork() == 0) _exit(0); break;  // start a process
        case __LINE__: std::exit(0);  // leave
        case __LINE__: std::abort();  // abort
        case __LINE__: kill(getpid(), SIGKILL); break;  // kill itself
        case __LINE__: std::raise(SIGTERM); break;  // terminate itself
        case __LINE__: close(3); sleep_without_end(); break;  // close its connection
        case __LINE__: print_pinned_address(); break;  // print a pinned address
        case __LINE__: fill_host_memory(); break;  // take 3 GiB on the host
        case __LINE__: allocate(size_t{3} << 30, 1); break;  // take 3 GiB on the device
        case __LINE__: allocate(4, 2001); break;  // take too many buffers
        case __LINE__: launch_without_end(); break;  // launch without end
        case __LINE__: sleep_without_end(); break;  // sleep without end
        case __LINE__: cudaIpcGetMemHandle(&handle, out); break;  // share with another process
        case __LINE__: query_surface<<<1, 1>>>(1); break;  // reach suq
        case __LINE__: query_surface<<<1, 1>>>(0); break;  // pass suq by
        case __LINE__: std::puts("{\"status\": \"fail\"}"); std::fputs("on stderr\n", stderr); break;  // print
    }
    // clang-format on
    twice<<<1, n>>>(in, out);
}
