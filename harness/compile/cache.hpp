// The store of compiled things: one folder for each key, which appears whole or not at all and never changes.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "harness/base/files.hpp"

namespace cugrade {

// A key is a fingerprint of everything that went into the entry. An entry that fails its checksum counts as absent.
std::optional<fs::path> find_cached(std::string_view section, const std::string& key);

// The entry's folder. If it is absent, `fill` writes its files into an empty folder first, while others who want the
// same entry wait. Nothing is kept if `fill` throws.
fs::path cached(std::string_view section, const std::string& key, const std::function<void(const fs::path&)>& fill);

// For an entry whose key was not enough to tell that it is out of date.
void forget_cached(std::string_view section, const std::string& key);

// Copies a file into or out of an entry.
void copy_to(const fs::path& file, const fs::path& destination);

// Changes whenever the file does, and costs no reading. Empty if there is no such file.
std::string file_stamp(const fs::path& file);

struct CachePolicy {
    uint64_t max_bytes = uint64_t{1} << 30;
    std::chrono::hours max_idle{24 * 30};
    std::chrono::hours min_idle{2};  // Another process may still hold the paths of an entry that it used since.
};

// Drops entries, the longest unused first. `cached` calls this now and then.
void prune_cache(const CachePolicy& policy = {});

}  // namespace cugrade
