#include "grader/course/spec/digest.hpp"

#include <algorithm>

#include "harness/base/hash.hpp"

namespace cugrade {
namespace {

std::string digest_at(const std::string& path, const Field& field, std::span<const std::string_view> left_out) {
    Names parts;
    for (const Field& child : field.children) {
        const std::string inner = field.form == Field::Form::Map ? path + "/" + child.key : path;
        if (std::find(left_out.begin(), left_out.end(), inner) == left_out.end())
            parts.push_back(digest_at(inner, child, left_out));
    }
    if (field.form == Field::Form::Map) std::sort(parts.begin(), parts.end());
    parts.insert(parts.end(), {path, field.scalar});
    return fingerprint(parts);
}

}  // namespace

std::string digest_of(const Field& field, std::span<const std::string_view> left_out) {
    return digest_at("", field, left_out);
}

}  // namespace cugrade
