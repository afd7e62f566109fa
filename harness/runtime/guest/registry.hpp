// Links the host addresses of kernels and device variables, which nvcc's start-up code registers, to the worker's.
#pragma once

#include "harness/runtime/guest/connection.hpp"

namespace cugrade::guest {

struct Entity {
    const void* host_address;
    const char* name;
    uint32_t module;
    bool is_kernel;
    const uint32_t* parameter_bytes;  // Null until the worker has been asked.
    protocol::KernelFacts facts;
    int carveout;
    Entity* next;
};

// Null if that is not a kernel, which is then reported and remembered as `status`.
Entity* find_kernel(const void* function, cudaError_t& status);

// On success `first` is the address and `second` the size.
Answer find_symbol(const void* symbol);

}  // namespace cugrade::guest
