// A value in a YAML file that knows its line and key, so that whoever finds it wrong can say where.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grader/course/spec/expression.hpp"
#include "harness/base/files.hpp"

namespace cugrade {

using Names = std::vector<std::string>;

// Each accessor throws an Error that starts with "FILE:LINE: KEY: " if the value is not of the form asked for.
struct Field {
    enum class Form : uint8_t { Empty, Scalar, List, Map };

    Form form = Form::Empty;
    std::string place;  // FILE:LINE
    std::string key;    // For an item of a list, the list's key.
    std::string scalar;
    std::vector<Field> children;

    std::string origin() const;
    [[noreturn]] void fail(std::string_view problem) const;

    std::string text() const;
    bool is_flag() const;
    bool flag() const;
    double number() const;  // May be written as arithmetic.
    Expression expression(const Names& variables) const;
    size_t choice(const Names& choices) const;  // The index of the text among them.
    const std::vector<Field>& items() const;
    fs::path folder() const;  // Of the YAML file.
    fs::path file() const;    // One that exists in or below that folder, relative to it.

    // Checks that this is a map with no other keys, and returns it.
    const Field& with_keys(const Names& allowed) const;
    const Field* find(std::string_view name) const;
    const Field& at(std::string_view name) const;
    std::span<const Field> items_of(std::string_view name) const;  // None, if the map has no such key.
    // Throws if the map has this key, which does not apply for the given reason.
    void refuse(std::string_view name, std::string_view reason) const;
};

// Of what the field says, whatever its layout, its comments and the order of its keys. `left_out` has the paths of
// keys that do not count, such as "/timing/points".
std::string digest_of(const Field& field, std::span<const std::string_view> left_out = {});

// Throws on bad syntax and on a key that appears twice in a map.
Field read_yaml(const fs::path& file);

}  // namespace cugrade
