// The C library searches a string in whole blocks, which reach past both its ends. Where unfinished work may own those
// bytes, that would look like a race. So there, these read only the bytes that C says they do.
#include "harness/runtime/guest/protection.hpp"

using namespace cugrade::guest;

namespace {

// It is volatile so that the compiler does not turn a loop into the library's call again.
using ExactBytes = const volatile unsigned char*;

ExactBytes exact(const void* data) { return static_cast<ExactBytes>(data); }
bool is_watched(const void* data) { return may_be_closed(word(data), 1); }

size_t bytes_before(const void* data, unsigned char wanted, size_t most) {
    size_t count = 0;
    while (count < most && exact(data)[count] != wanted) ++count;
    return count;
}

int compare_strings(const char* left, const char* right, size_t most) {
    for (size_t place = 0; place < most; ++place) {
        const int letter = exact(left)[place];
        const int difference = letter - exact(right)[place];
        if (difference != 0 || letter == 0) return difference;
    }
    return 0;
}

const void* find_byte(const void* data, int wanted, size_t size) {
    const size_t place = bytes_before(data, static_cast<unsigned char>(wanted), size);
    return place < size ? static_cast<const char*>(data) + place : nullptr;
}

const char* find_letter(const char* string, int wanted) {
    for (;; ++string) {
        const unsigned char letter = *exact(string);
        if (letter == static_cast<unsigned char>(wanted)) return string;
        if (letter == 0) return nullptr;
    }
}

char* copy_string(char* to, const char* from) {
    return static_cast<char*>(__builtin_memcpy(to, from, bytes_before(from, 0, SIZE_MAX) + 1));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
#define CUGRADE_WRAP_SEARCH(result, name, parameters, arguments, watched, exactly) \
    extern "C" result __real_##name parameters;                                    \
    extern "C" result __wrap_##name parameters { return (watched) ? (exactly) : __real_##name arguments; }

CUGRADE_WRAP_SEARCH(size_t, strlen, (const char* string), (string), is_watched(string),
                    bytes_before(string, 0, SIZE_MAX))
CUGRADE_WRAP_SEARCH(size_t, strnlen, (const char* string, size_t most), (string, most), is_watched(string),
                    bytes_before(string, 0, most))
CUGRADE_WRAP_SEARCH(const char*, strchr, (const char* string, int wanted), (string, wanted), is_watched(string),
                    find_letter(string, wanted))
CUGRADE_WRAP_SEARCH(const void*, memchr, (const void* data, int wanted, size_t size), (data, wanted, size),
                    is_watched(data), find_byte(data, wanted, size))
CUGRADE_WRAP_SEARCH(int, strcmp, (const char* left, const char* right), (left, right),
                    is_watched(left) || is_watched(right), compare_strings(left, right, SIZE_MAX))
CUGRADE_WRAP_SEARCH(int, strncmp, (const char* left, const char* right, size_t most), (left, right, most),
                    is_watched(left) || is_watched(right), compare_strings(left, right, most))
CUGRADE_WRAP_SEARCH(char*, strcpy, (char* to, const char* from), (to, from), is_watched(from), copy_string(to, from))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
