#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cugrade {

// Causes come before their effects: a report leads with the earliest kind that it found.
// Each kind has a row in grader/course/spec/kinds.hpp.
enum class Kind : uint8_t {
    CompileError,
    Unsupported,
    Forbidden,
    InvalidLaunch,
    InvalidApiCall,
    OutOfBounds,
    MisalignedAccess,
    BarrierDivergence,
    DataRace,
    UninitializedRead,
    Crash,
    Limit,
    Timeout,
    NoKernel,
    UnwrittenOutput,
    WrongOutput,
    InputModified,
    BrokenRule,
    Leak,
    Inefficient,
    TooSlow,
};

enum class Severity : uint8_t { Error, Warning };

// A line of one of the student's own files, with the path as the user would type it. Line 0 means unknown.
struct SourceLine {
    std::string file;
    int line = 0;

    bool operator==(const SourceLine&) const = default;
};

// Something wrong with a student's code.
struct Finding {
    Kind kind = Kind::Crash;
    Severity severity = Severity::Error;
    std::string message;  // Whole sentences, with the thread and the numbers.
    SourceLine where;
    SourceLine related;  // The other side of a race, or the other barrier.
    std::string title;   // Sharper than the kind, where that helps: "out-of-bounds read".
    std::string hint;
    std::string case_name;
    int launch = -1;                       // Its place in the case's launch log.
    std::string buffer;                    // For an access outside a buffer: the buffer's name,
    int64_t element = 0;                   // and the index that was used.
    uint64_t threads = 0;                  // How many threads made such an access; 0 if unknown.
    int rule = -1;                         // For a broken rule: its place in the spec.
    std::vector<uint64_t> host_frames;     // Return addresses in the guest, from which `where` is looked up,
    std::vector<uint64_t> related_frames;  // and those for `related`.
    bool needs_confirming = false;         // The optimiser may have caused it, so unoptimised code has the last word.
    bool may_be_chance = false;            // A busy or troubled machine could have caused it.
    bool is_quitting = false;              // For a crash: host code called exit or abort, as it may after an error.
    bool has_bad_size = false;             // For a call: its size is negative, or too large for its buffer.
    bool spoils_output = false;  // A GPU would nearly always give a wrong output, even if the simulator did not.
    std::string cause_key;       // If not empty, findings with the same key come of one mistake.
};

// The order of a report: errors first, and causes before effects.
inline bool leads(const Finding& left, const Finding& right) {
    return std::pair(left.severity, left.kind) < std::pair(right.severity, right.kind);
}

}  // namespace cugrade
