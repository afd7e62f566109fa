#include "harness/client/run_store.hpp"

#include <fmt/core.h>

#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// The checksum covers the file's name, so runs that are filed under another key fail it too.
std::string first_line(const fs::path& file, const std::string& rest) {
    return fmt::format("cugrade runs, format 1, checksum {}", fingerprint({file.filename(), rest}));
}

}  // namespace

void save_runs(const fs::path& file, const Runs& runs) {
    const std::string bytes = encode(runs);
    write_file(file, first_line(file, bytes) + "\n" + bytes);
}

Runs load_runs(const fs::path& file) {
    const std::string text = fs::exists(file) ? read_file(file) : "";
    const std::string bytes(after(text, "\n"));
    return before(text, "\n") == first_line(file, bytes) ? decode_runs(bytes) : Runs();
}

}  // namespace cugrade
