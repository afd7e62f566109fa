// The C library searches a string in whole blocks, which reach past both its ends. Where unfinished work may own those
// bytes, that would look like a race. So there, these read only the bytes that C says they do.
#include <cctype>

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

size_t length_of(const char* string, size_t most = SIZE_MAX) { return bytes_before(string, 0, most); }

int compare_strings(const char* left, const char* right, size_t most, bool ignores_case = false) {
    const auto letter_at = [&](const char* place) { return ignores_case ? tolower(*exact(place)) : *exact(place); };
    for (size_t place = 0; place < most; ++place) {
        const int letter = letter_at(left + place);
        const int difference = letter - letter_at(right + place);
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

const void* find_last_byte(const void* data, int wanted, size_t size) {
    while (size-- > 0) {
        if (exact(data)[size] == static_cast<unsigned char>(wanted)) return static_cast<const char*>(data) + size;
    }
    return nullptr;
}

const char* find_letter_or_end(const char* string, int wanted) {
    const char* const found = find_letter(string, wanted);
    return found != nullptr ? found : string + length_of(string);
}

const char* find_string(const char* string, const char* wanted) {
    for (const size_t length = length_of(wanted);; ++string) {
        if (compare_strings(string, wanted, length) == 0) return string;
        if (*exact(string) == 0) return nullptr;
    }
}

// How many letters at the start are all in `letters`, or all not in it.
size_t span_of(const char* string, const char* letters, bool are_in) {
    size_t count = 0;
    while (exact(string)[count] != 0 && (find_letter(letters, exact(string)[count]) != nullptr) == are_in) ++count;
    return count;
}

const char* find_any(const char* string, const char* letters) {
    string += span_of(string, letters, false);
    return *exact(string) != 0 ? string : nullptr;
}

// Returns the end of the copy.
char* copy_string(char* to, const char* from, size_t most = SIZE_MAX) {
    const size_t length = length_of(from, most);
    __builtin_memcpy(to, from, length);
    to[length] = 0;
    return to + length;
}

char* copy_padded(char* to, const char* from, size_t size) {
    const size_t length = length_of(from, size);
    __builtin_memset(to + length, 0, size - length);
    return static_cast<char*>(__builtin_memcpy(to, from, length));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
#define CUGRADE_WRAP_SEARCH(result, name, parameters, arguments, watched, exactly) \
    extern "C" result __real_##name parameters;                                    \
    extern "C" result __wrap_##name parameters { return (watched) ? (exactly) : __real_##name arguments; }

CUGRADE_WRAP_SEARCH(size_t, strlen, (const char* string), (string), is_watched(string), length_of(string))
CUGRADE_WRAP_SEARCH(size_t, strnlen, (const char* string, size_t most), (string, most), is_watched(string),
                    length_of(string, most))
CUGRADE_WRAP_SEARCH(const char*, strchr, (const char* string, int wanted), (string, wanted), is_watched(string),
                    find_letter(string, wanted))
CUGRADE_WRAP_SEARCH(const void*, memchr, (const void* data, int wanted, size_t size), (data, wanted, size),
                    is_watched(data), find_byte(data, wanted, size))
CUGRADE_WRAP_SEARCH(int, strcmp, (const char* left, const char* right), (left, right),
                    is_watched(left) || is_watched(right), compare_strings(left, right, SIZE_MAX))
CUGRADE_WRAP_SEARCH(int, strncmp, (const char* left, const char* right, size_t most), (left, right, most),
                    is_watched(left) || is_watched(right), compare_strings(left, right, most))
CUGRADE_WRAP_SEARCH(int, strcasecmp, (const char* left, const char* right), (left, right),
                    is_watched(left) || is_watched(right), compare_strings(left, right, SIZE_MAX, true))
CUGRADE_WRAP_SEARCH(int, strncasecmp, (const char* left, const char* right, size_t most), (left, right, most),
                    is_watched(left) || is_watched(right), compare_strings(left, right, most, true))
CUGRADE_WRAP_SEARCH(const char*, strchrnul, (const char* string, int wanted), (string, wanted), is_watched(string),
                    find_letter_or_end(string, wanted))
CUGRADE_WRAP_SEARCH(const void*, strrchr, (const char* string, int wanted), (string, wanted), is_watched(string),
                    find_last_byte(string, wanted, length_of(string) + 1))
CUGRADE_WRAP_SEARCH(const void*, memrchr, (const void* data, int wanted, size_t size), (data, wanted, size),
                    is_watched(data), find_last_byte(data, wanted, size))
CUGRADE_WRAP_SEARCH(const char*, strstr, (const char* string, const char* wanted), (string, wanted),
                    is_watched(string) || is_watched(wanted), find_string(string, wanted))
CUGRADE_WRAP_SEARCH(size_t, strspn, (const char* string, const char* letters), (string, letters),
                    is_watched(string) || is_watched(letters), span_of(string, letters, true))
CUGRADE_WRAP_SEARCH(size_t, strcspn, (const char* string, const char* letters), (string, letters),
                    is_watched(string) || is_watched(letters), span_of(string, letters, false))
CUGRADE_WRAP_SEARCH(const char*, strpbrk, (const char* string, const char* letters), (string, letters),
                    is_watched(string) || is_watched(letters), find_any(string, letters))
CUGRADE_WRAP_SEARCH(char*, stpcpy, (char* to, const char* from), (to, from), is_watched(from), copy_string(to, from))
CUGRADE_WRAP_SEARCH(char*, strcpy, (char* to, const char* from), (to, from), is_watched(from),
                    (copy_string(to, from), to))
CUGRADE_WRAP_SEARCH(char*, strncpy, (char* to, const char* from, size_t size), (to, from, size), is_watched(from),
                    copy_padded(to, from, size))
CUGRADE_WRAP_SEARCH(char*, strcat, (char* to, const char* from), (to, from), is_watched(to) || is_watched(from),
                    (copy_string(to + length_of(to), from), to))
CUGRADE_WRAP_SEARCH(char*, strncat, (char* to, const char* from, size_t most), (to, from, most),
                    is_watched(to) || is_watched(from), (copy_string(to + length_of(to), from, most), to))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
