#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace cugrade {

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

// Owns zeroed memory. A large one costs nothing until it is touched.
// Asks for the memory behind these pages now, and changes no byte. A kernel before Linux 5.14 does nothing.
void populate(void* pages, size_t bytes);

class Mapping {
public:
    Mapping() = default;
    explicit Mapping(size_t bytes);
    Mapping(Mapping&& other) noexcept { *this = std::move(other); }
    Mapping& operator=(Mapping&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Mapping();

    template <class T>
    T* as() const {
        return static_cast<T*>(data_);
    }
    size_t bytes() const { return bytes_; }
    explicit operator bool() const { return data_ != nullptr; }

private:
    void* data_ = nullptr;
    size_t bytes_ = 0;
};

}  // namespace cugrade
