// Launches kernels for a profiler to count: the one that is named, or all of them. It prints the name of each.
#include <cstdio>
#include <string>

#include "patterns.cuh"
#include "textbook.cuh"

constexpr size_t kBytes = 1 << 18;

std::string wanted;
void* input = nullptr;
void* output = nullptr;

bool is_wanted(const std::string& name) { return (wanted.empty() || wanted == name) && puts(name.c_str()) >= 0; }

template <class In, class Out, class... Rest>
void count(const std::string& name, void (*kernel)(const In*, Out*, Rest...), dim3 grid, dim3 block, Rest... rest) {
    if (is_wanted(name)) kernel<<<grid, block>>>(static_cast<In*>(input), static_cast<Out*>(output), rest...);
}

template <class T>
void count(const Patterns& patterns, const std::string& type) {
    if (patterns.type != type || !is_wanted(patterns.name)) return;
    cudaMemcpy(input, patterns.slots.data(), patterns.slots.size() * sizeof(int), cudaMemcpyHostToDevice);
    follow<<<1, 32>>>(static_cast<int*>(input), patterns.slots.size() / 32, static_cast<T*>(output));
}

int main(int argument_count, char** arguments) {
    if (argument_count > 1) wanted = arguments[1];
    for (void** buffer : {&input, &output}) {
        cudaMalloc(buffer, kBytes);
        cudaMemset(*buffer, 0, kBytes);
    }
#define LAUNCH count
#include "launches.inc"
    for (const Patterns& patterns : all_patterns()) {
        count<char>(patterns, "char");
        count<float>(patterns, "float");
        count<double>(patterns, "double");
        count<float4>(patterns, "float4");
    }
    const cudaError_t status = cudaDeviceSynchronize();
    cudaFree(input);
    cudaFree(output);
    return status;
}
