// How much one student may hand in. docs/submissions.md lists these.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "harness/compile/compiler.hpp"

namespace cugrade {

constexpr uint64_t kMaxSourceBytes = CompileLimits{}.source_bytes;  // One .cu file or header.
constexpr uint64_t kMaxKeptBytes = uint64_t{64} << 20;              // All of them.
constexpr uint64_t kMaxArchiveBytes = uint64_t{256} << 20;          // Packed.
constexpr uint64_t kMaxDocumentBytes = uint64_t{64} << 20;          // One write-up. All of them may take twice that.
constexpr uint64_t kMaxNotebookBytes = uint64_t{16} << 20;
constexpr uint64_t kMaxUnpackedBytes = uint64_t{1} << 30;
constexpr uint64_t kMaxPackingRatio = 200;  // For an archive that unpacks to more than kMaxKeptBytes.
constexpr uint64_t kMaxEntries = 50'000;
constexpr int kMaxArchiveDepth = 3;
constexpr size_t kMaxFolderDepth = 40;
constexpr size_t kMaxPathBytes = 2000;

// Why a part of one student's upload is not read, as what follows its name: "is a link". Never the end of a run.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace cugrade
