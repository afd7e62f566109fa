// Recognises and records an exercise's stubs. Only the code counts: not comments, layout or pasted text.
#include <fmt/core.h>

#include <set>

#include "grader/course/course.hpp"
#include "grader/course/spec/field.hpp"
#include "harness/base/decode.hpp"
#include "harness/base/hash.hpp"
#include "harness/compile/same_code.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

// A course may have recorded a stub by this digest, in which comments count.
std::string text_digest(const std::string& source) {
    std::string text = with_plain_spaces(source);
    std::erase_if(text, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
    return sha256(text);
}

std::set<std::string> earlier_digests(const Exercise& exercise) {
    if (!fs::exists(exercise.folder / kEarlierStubs)) return {};
    const Field stored = read_yaml(exercise.folder / kEarlierStubs);
    if (stored.at("format").number() != 1) stored.at("format").fail("this was written by a newer cugrade.");
    std::set<std::string> digests;
    for (const Field& digest : stored.at("digests").items()) digests.insert(digest.text());
    return digests;
}

}  // namespace

bool is_current_stub(const Exercise& exercise, const std::string& source) {
    return fs::exists(exercise.stub()) && is_same_code(read_source(exercise.stub()), source);
}

bool Exercise::is_stub(const std::string& source) const {
    if (is_current_stub(*this, source)) return true;
    const std::set<std::string> digests = earlier_digests(*this);
    return !digests.empty() && (digests.contains(code_digest(source)) || digests.contains(text_digest(source)));
}

void record_stub(const Exercise& exercise) {
    if (fs::exists(exercise.stub()) && !is_current_stub(exercise, read_source(exercise.kernel()))) {
        std::set<std::string> digests = earlier_digests(exercise);
        digests.insert(code_digest(read_source(exercise.stub())));
        std::string text = "# An untouched copy of one of these stubs is still `todo`.\nformat: 1\ndigests:\n";
        for (const std::string& digest : digests) text += fmt::format("  - '{}'\n", digest);
        write_file(exercise.folder / kEarlierStubs, text);
    }
    write_file(exercise.stub(), read_file(exercise.kernel()));
}

}  // namespace cugrade
