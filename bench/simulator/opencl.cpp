// Oclgrind's and PoCL's side of the benchmark. A call that fails leaves the result wrong, which `finish` notices.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>

#include "workload.hpp"

namespace {

constexpr const char* kSource = R"(
__kernel void add(__global const float* a, __global const float* b, __global float* c, int n) {
    int i = get_global_id(0);
    if (i < n) c[i] = a[i] + b[i];
}

__kernel void matmul(__global const float* a, __global const float* b, __global float* c, int n) {
    __local float a_tile[16][16];
    __local float b_tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    int row = get_global_id(1), col = get_global_id(0);
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        a_tile[y][x] = a[row * n + base + x];
        b_tile[y][x] = b[(base + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int step = 0; step < 16; ++step) sum += a_tile[y][step] * b_tile[step][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}

__kernel void sum(__global const float* a, __global const float* b, __global float* c, int n) {
    __local float parts[256];
    int t = get_local_id(0);
    parts[t] = a[get_group_id(0) * 256 + t];
    for (int gap = 256 / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < gap) parts[t] += parts[t + gap];
    }
    if (t == 0) c[get_group_id(0)] = parts[0];
}

__kernel void histogram(__global const float* a, __global const float* b, __global float* c, int n) {
    __local int counts[256];
    int t = get_local_id(0);
    counts[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += n / 16) atomic_add(&counts[(int)a[i]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add((__global int*)c + t, counts[t]);
}

__kernel void collatz(__global const float* a, __global const float* b, __global float* c, int n) {
    int i = get_global_id(0);
    int steps = 0;
    for (int x = a[i]; x > 1; ++steps) {
        if (x % 2 == 0) {
            for (x /= 2; x % 2 == 0; x /= 2) ++steps;
        } else {
            x = 3 * x + 1;
        }
    }
    c[i] = steps;
}
)";

}  // namespace

int main(int count, char** words) {
    Workload work(count, words);
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const char* source = kSource;
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, work.name.c_str(), nullptr);

    const std::array contents = {&work.a, &work.b, &work.c};
    std::array<cl_mem, 3> buffers{};
    for (cl_uint index = 0; index < buffers.size(); ++index) {
        buffers[index] =
            clCreateBuffer(context, CL_MEM_READ_WRITE, Workload::bytes(*contents[index]), nullptr, nullptr);
        clSetKernelArg(kernel, index, sizeof(void*), &buffers[index]);
    }
    clSetKernelArg(kernel, 3, sizeof work.n, &work.n);
    const bool is_matmul = work.name == "matmul";
    const auto n = static_cast<size_t>(work.n);
    const std::array<size_t, 2> grid = {work.name == "histogram" ? n / 16 : n, n};
    const std::array<size_t, 2> block = {static_cast<size_t>(is_matmul ? kTile : kBlock), kTile};
    // PoCL compiles a kernel in its first launch, so it gets two.
    for (int round = std::getenv("WARM_UP") != nullptr ? 0 : 1; round < 2; ++round) {
        for (size_t index = 0; index < buffers.size(); ++index) {
            clEnqueueWriteBuffer(queue, buffers[index], CL_TRUE, 0, Workload::bytes(*contents[index]),
                                 contents[index]->data(), 0, nullptr, nullptr);
        }
        work.time([&] {
            clEnqueueNDRangeKernel(queue, kernel, is_matmul ? 2 : 1, nullptr, grid.data(), block.data(), 0, nullptr,
                                   nullptr);
            clFinish(queue);
        });
    }
    clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, Workload::bytes(work.c), work.c.data(), 0, nullptr, nullptr);
    return work.finish();
}
