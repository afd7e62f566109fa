// Copies and fills whose size looks like a count of elements: `n` in place of `n * sizeof(float)`.
// Or like the size of a pointer: `sizeof(p)`. Such a call is valid, so it is named only as the cause of something else.
#pragma once

#include <map>
#include <optional>

#include "harness/plan/record.hpp"
#include "harness/runtime/device/address_space.hpp"

namespace cugrade {

class ShortCopies {
public:
    // Into device or managed memory, and out of it.
    void note_upload(const Allocation& to, uint64_t address, uint64_t bytes, std::vector<uint64_t> host_frames);
    void note_download(const Allocation& from, uint64_t address, uint64_t bytes, std::vector<uint64_t> host_frames);

    // A whole program's result cannot be compared, so there a short download is always worth a warning.
    void explain(Record& record, bool is_whole_program) const;

private:
    struct Suspect {
        std::string fact;
        std::vector<uint64_t> host_frames;
        const char* title;
        const char* hint;
    };
    // By the buffer's serial. Empty once some call has reached further into that buffer.
    using Suspects = std::map<uint64_t, std::optional<Suspect>>;

    void note(Suspects& suspects, const Allocation& buffer, uint64_t address, uint64_t bytes,
              std::vector<uint64_t> host_frames);
    static const Suspect* first_of(const Suspects& suspects);

    Suspects uploads_;
    Suspects downloads_;
};

}  // namespace cugrade
