// expect: leak
// The array is replaced when the image has another size, but its texture is only forgotten.
#include <cuda_runtime.h>

__global__ void sample(cudaTextureObject_t texture, const float* xs, const float* ys, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = tex2D<float>(texture, xs[i] + 0.5f, ys[i] + 0.5f);
}

static cudaTextureObject_t texture_of(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc description = {};
    description.addressMode[0] = description.addressMode[1] = cudaAddressModeClamp;
    description.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);  // <-
    return texture;
}

extern "C" void solve(const float* image, const float* xs, const float* ys, float* out, int width, int height, int n) {
    static cudaArray_t array;
    static cudaTextureObject_t texture;
    static int2 size;
    if (size.x != width || size.y != height) {
        const cudaChannelFormatDesc texel = cudaCreateChannelDesc<float>();
        cudaDeviceSynchronize();
        cudaFreeArray(array);
        cudaMallocArray(&array, &texel, width, height);
        texture = texture_of(array);
        size = {width, height};
    }
    const size_t row_bytes = width * sizeof(float);
    cudaMemcpy2DToArray(array, 0, 0, image, row_bytes, row_bytes, height, cudaMemcpyDeviceToDevice);
    sample<<<(n + 255) / 256, 256>>>(texture, xs, ys, out, n);
}
