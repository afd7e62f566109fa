#include "harness/compile/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"
#include "harness/compile/build_dir.hpp"
#include "harness/compile/pasted_text.hpp"
#include "harness/compile/same_code.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

constexpr size_t kMaxFiles = 500;

bool stays_inside(const fs::path& relative) {
    return !relative.empty() && relative.is_relative() && *relative.begin() != "..";
}

bool is_file_inside(const fs::path& folder, const fs::path& relative) {
    std::error_code absent;
    const fs::path real = fs::canonical(folder / relative, absent);
    return !absent && fs::is_regular_file(real, absent) && stays_inside(real.lexically_relative(folder));
}

std::string copy_of(const fs::path& relative) { return (fs::path(kCopyFolder) / relative).string(); }

// Adds files of one folder to a snapshot, within the limits. A name that the snapshot has already stays as it is.
class Collector {
public:
    Collector(Snapshot& snapshot, const fs::path& folder, const CompileLimits& limits)
        : snapshot_(snapshot), folder_(folder), limits_(limits) {}

    // With the headers that it names, and theirs.
    void add(const fs::path& file, const fs::path& name) {
        count(file);
        snapshot_.texts[copy_of(name)] = read_source(file);
        const fs::path folder = fs::canonical(folder_);
        for (std::vector<fs::path> unread = {name}; !unread.empty();) {
            const fs::path includer = unread.back();
            unread.pop_back();
            for (const fs::path& named : headers_named_in(snapshot_.texts.at(copy_of(includer)))) {
                const fs::path header = (includer.parent_path() / named).lexically_normal();
                const std::string copy = copy_of(header);
                if (!stays_inside(header) || snapshot_.texts.contains(copy)) continue;
                std::optional<std::string> text;
                if (is_file_inside(folder, header)) {
                    count(folder / header);
                    // The compiler has the last word on a header that is not text: it may never be included.
                    text = decode_source(read_file(folder / header)).value_or("#error this is a binary file\n");
                }
                if (forward_to_supplied(header, text) || !text) continue;
                snapshot_.texts[copy] = *text;
                unread.push_back(header);
            }
        }
    }

private:
    // For the exercise's header, named from a sub-folder that has a copy of it or nothing. Whether `#pragma once` takes
    // two copies for one file depends on the second in which each was written.
    bool forward_to_supplied(const fs::path& header, const std::optional<std::string>& text) {
        const std::string original = copy_of(header.filename());
        if (!snapshot_.names.starts_with_supplied(original)) return false;
        if (text && !is_same_code(*text, snapshot_.texts.at(original))) return false;
        if (!text) count({});
        const fs::path path = header.filename().lexically_relative(header.parent_path());
        snapshot_.texts[copy_of(header)] = fmt::format("#include \"{}\"\n", path.string());
        return true;
    }

    void count(const fs::path& file) {
        if (files_++ > kMaxFiles)
            throw LimitReached(fmt::format("The file includes more than {} headers of its own.", kMaxFiles));
        std::error_code shows_when_reading;
        const uintmax_t size = fs::file_size(file, shows_when_reading);
        if (!shows_when_reading) bytes_ += size;
        if (bytes_ > limits_.source_bytes) {
            throw LimitReached(fmt::format("The file and its headers take {}; the limit is {}.", byte_size(bytes_),
                                           byte_size(limits_.source_bytes)));
        }
    }

    Snapshot& snapshot_;
    fs::path folder_;
    const CompileLimits& limits_;
    size_t files_ = 0;
    uint64_t bytes_ = 0;
};

}  // namespace

Snapshot snapshot_of_supplied(const Supplied& supplied, const CompileLimits& limits) {
    Snapshot snapshot;
    try {
        Collector collector(snapshot, supplied.folder, limits);
        for (const fs::path& header : supplied.headers) collector.add(supplied.folder / header, header);
        if (!supplied.adapter.empty()) {
            collector.add(supplied.folder / supplied.adapter, supplied.adapter);
            snapshot.adapter = copy_of(supplied.adapter);
        }
    } catch (const Error& error) {
        throw CourseError(std::string("the exercise is at fault, in its headers or adapter: ") + error.what());
    }
    for (const auto& [copy, text] : snapshot.texts)
        snapshot.names.add_supplied(copy, supplied.folder / fs::path(copy).lexically_relative(kCopyFolder));
    return snapshot;
}

Snapshot take_snapshot(const fs::path& file, const std::string& copy_name, const CompileLimits& limits,
                       const Supplied& supplied) {
    Snapshot snapshot = snapshot_of_supplied(supplied, limits);
    snapshot.main_file = copy_of(copy_name);
    snapshot.names.add_file(snapshot.main_file, file);
    snapshot.names.add_folder(std::string(kCopyFolder), file.parent_path());
    Collector(snapshot, fs::absolute(file).parent_path(), limits).add(file, copy_name);

    std::vector<std::string> parts;
    for (const auto& [name, text] : snapshot.texts) parts.insert(parts.end(), {name, text});
    snapshot.digest = fingerprint(parts);

    for (auto& [name, text] : snapshot.texts) {
        const std::optional<Finding> warning = clean_pasted_text(text, snapshot.names.shown_path(name).value_or(""));
        if (warning && !warning->where.file.empty()) snapshot.warnings.push_back(*warning);
    }
    return snapshot;
}

}  // namespace cugrade
