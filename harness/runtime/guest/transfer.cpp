// Every form of cudaMemcpy and cudaMemset, as one rectangle or box for the worker to check and carry out.
#include "harness/runtime/guest/handles.hpp"
#include "harness/runtime/guest/registry.hpp"
#include "harness/runtime/guest/texture_protocol.hpp"

using namespace cugrade::guest;
using cugrade::protocol::ArrayCopy;
using Form = ArrayCopy::Form;

namespace {

enum class Wait : uint8_t { Yes, No };

cudaError_t copy(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                 cudaMemcpyKind kind, Wait wait, cudaStream_t stream) {
    if (width == 0 || height == 0) return cudaSuccess;
    return ask_in(stream, Call::Copy,
                  {word(to), to_pitch, word(from), from_pitch, width, height, kind, wait == Wait::No ? 1U : 0U})
        .status;
}

cudaError_t copy_with_symbol(bool to_symbol, const void* symbol, const void* other, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, Wait wait, cudaStream_t stream) {
    if (bytes == 0) return cudaSuccess;
    const Answer found = find_symbol(symbol);
    if (found.status != cudaSuccess) return found.status;
    if (kind == cudaMemcpyHostToHost || kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
        return refuse(cudaErrorInvalidMemcpyDirection,
                      "A copy to or from a symbol has a kind that puts the symbol on the host. It is on the device.");
    }
    void* const variable = pointer(found.first + offset);
    if (to_symbol) return copy(variable, bytes, other, bytes, bytes, 1, kind, wait, stream);
    return copy(const_cast<void*>(other), bytes, variable, bytes, bytes, 1, kind, wait, stream);
}

char* slice(const cudaPitchedPtr& volume, const cudaPos& corner, size_t z) {
    return static_cast<char*>(volume.ptr) + ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x;
}

ArrayCopy::Side in_array(cudaArray_const_t array, const cudaPos& corner) {
    return {1, word(array), {corner.x, corner.y, corner.z}};
}

ArrayCopy::Side in_rows(const void* start, size_t pitch) { return {0, word(start), {}, pitch}; }

ArrayCopy::Side in_either(cudaArray_const_t array, const cudaPitchedPtr& volume, const cudaPos& corner) {
    if (array != nullptr) return in_array(array, corner);
    return {0, word(slice(volume, {0, corner.y, corner.z}, 0)), {corner.x}, volume.pitch, volume.pitch * volume.ysize};
}

cudaError_t copy_array(Form form, const ArrayCopy::Side& to, const ArrayCopy::Side& from, cudaExtent extent,
                       cudaMemcpyKind kind, Wait wait = Wait::Yes, cudaStream_t stream = nullptr) {
    ArrayCopy request = {form, kind, wait == Wait::No ? 1U : 0U, to, from, {extent.width, extent.height, extent.depth}};
    return ask_in(stream, Call::CopyArray, {}, {&request, sizeof request}).status;
}

cudaError_t copy_volume(const cudaMemcpy3DParms* parameters, Wait wait, cudaStream_t stream) {
    if (parameters == nullptr) return refuse(cudaErrorInvalidValue, "cudaMemcpy3D was given no parameters.");
    const cudaMemcpy3DParms& volume = *parameters;
    if (volume.extent.width == 0 || volume.extent.height == 0 || volume.extent.depth == 0) return cudaSuccess;
    const bool to_array = volume.dstArray != nullptr;
    const bool from_array = volume.srcArray != nullptr;
    if (to_array != (volume.dstPtr.ptr == nullptr) || from_array != (volume.srcPtr.ptr == nullptr)) {
        return refuse(cudaErrorInvalidValue,
                      "A 3D copy's destination or source is a null pointer, or both a pointer and an array.");
    }
    const size_t rows = volume.extent.height;
    if (volume.extent.depth > 1 &&
        ((!to_array && rows > volume.dstPtr.ysize) || (!from_array && rows > volume.srcPtr.ysize))) {
        return refuse(cudaErrorInvalidPitchValue, "A 3D copy has more rows in a slice than one pointer's ysize.");
    }
    if (to_array || from_array) {
        return copy_array(Form::Box, in_either(volume.dstArray, volume.dstPtr, volume.dstPos),
                          in_either(volume.srcArray, volume.srcPtr, volume.srcPos), volume.extent, volume.kind, wait,
                          stream);
    }
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < volume.extent.depth && status == cudaSuccess; ++z) {
        status =
            copy(slice(volume.dstPtr, volume.dstPos, z), volume.dstPtr.pitch, slice(volume.srcPtr, volume.srcPos, z),
                 volume.srcPtr.pitch, volume.extent.width, volume.extent.height, volume.kind, wait, stream);
    }
    return status;
}

cudaError_t fill(void* to, size_t pitch, int byte, size_t width, size_t height, Wait wait, cudaStream_t stream) {
    return ask_in(stream, Call::Fill,
                  {word(to), pitch, static_cast<uint8_t>(byte), width, height, wait == Wait::No ? 1U : 0U})
        .status;
}

cudaError_t fill_volume(cudaPitchedPtr volume, int byte, cudaExtent extent, Wait wait, cudaStream_t stream) {
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < extent.depth && status == cudaSuccess; ++z)
        status = fill(slice(volume, {0, 0, 0}, z), volume.pitch, byte, extent.width, extent.height, wait, stream);
    return status;
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy(to, bytes, from, bytes, bytes, 1, kind, Wait::Yes, nullptr);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(to, bytes, from, bytes, bytes, 1, kind, Wait::No, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return copy(to, to_pitch, from, from_pitch, width, height, kind, Wait::Yes, nullptr);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(to, to_pitch, from, from_pitch, width, height, kind, Wait::No, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* volume) { return copy_volume(volume, Wait::Yes, nullptr); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* volume, cudaStream_t stream) {
    return copy_volume(volume, Wait::No, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_with_symbol(true, symbol, from, bytes, offset, kind, Wait::Yes, nullptr);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_with_symbol(true, symbol, from, bytes, offset, kind, Wait::No, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_with_symbol(false, symbol, to, bytes, offset, kind, Wait::Yes, nullptr);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copy_with_symbol(false, symbol, to, bytes, offset, kind, Wait::No, stream);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return fill(to, pitch, byte, width, height, Wait::No, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int byte, size_t width, size_t height) {
    return fill(to, pitch, byte, width, height, Wait::Yes, nullptr);
}

cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream) {
    return fill(to, bytes, byte, bytes, 1, Wait::No, stream);
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) { return fill(to, bytes, byte, bytes, 1, Wait::Yes, nullptr); }

cudaError_t cudaMemset3DAsync(cudaPitchedPtr volume, int byte, cudaExtent extent, cudaStream_t stream) {
    return fill_volume(volume, byte, extent, Wait::No, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr volume, int byte, cudaExtent extent) {
    return fill_volume(volume, byte, extent, Wait::Yes, nullptr);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return copy_array(Form::Rectangle, in_array(to, {x, y, 0}), in_rows(from, pitch), {width, height, 1}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array(Form::Rectangle, in_array(to, {x, y, 0}), in_rows(from, pitch), {width, height, 1}, kind,
                      Wait::No, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return copy_array(Form::Rectangle, in_rows(to, pitch), in_array(from, {x, y, 0}), {width, height, 1}, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array(Form::Rectangle, in_rows(to, pitch), in_array(from, {x, y, 0}), {width, height, 1}, kind,
                      Wait::No, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_array(Form::Rectangle, in_array(to, {to_x, to_y, 0}), in_array(from, {from_x, from_y, 0}),
                      {width, height, 1}, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy_array(Form::Run, in_array(to, {x, y, 0}), in_rows(from, bytes), {bytes, 1, 1}, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array(Form::Run, in_array(to, {x, y, 0}), in_rows(from, bytes), {bytes, 1, 1}, kind, Wait::No, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return copy_array(Form::Run, in_rows(to, bytes), in_array(from, {x, y, 0}), {bytes, 1, 1}, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array(Form::Run, in_rows(to, bytes), in_array(from, {x, y, 0}), {bytes, 1, 1}, kind, Wait::No, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t bytes, cudaMemcpyKind kind) {
    return copy_array(Form::Run, in_array(to, {to_x, to_y, 0}), in_array(from, {from_x, from_y, 0}), {bytes, 1, 1},
                      kind);
}
