// Streams, events and other small arguments. All work runs in the order it was issued, so they only have to be valid.
#pragma once

#include "harness/runtime/guest/connection.hpp"

namespace cugrade::guest {

constexpr int kGreatestPriority = -5;

// Reports a stream that was never created, or has been destroyed. It fails after a fault too.
cudaError_t check_stream(cudaStream_t stream);

// Programs probe for devices by trying them, so a wrong number is no mistake.
inline cudaError_t check_device(int device) { return remember(device == 0 ? cudaSuccess : cudaErrorInvalidDevice); }

inline cudaError_t check_cache_preference(cudaFuncCache preference) {
    if (static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual) return check_fault();
    return refuse(cudaErrorInvalidValue, "A CUDA call was given an unknown cudaFuncCache.");
}

}  // namespace cugrade::guest
