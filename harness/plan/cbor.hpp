// How cugrade's own processes and stores write values: as CBOR, which unlike JSON text holds any bytes and any double.
// It is slow to compile, so include it only where a type is given its fields.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

// A field at its default value is left out, which makes stored runs several times quicker to read.
#define CUGRADE_WRITE_FIELD(name) ::cugrade::write_field(json, #name, value.name, defaults.name);
#define CUGRADE_READ_FIELD(name) ::cugrade::read_field(json, #name, value.name);

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define CUGRADE_FIELDS(Type, ...)                                                   \
    inline void to_json(nlohmann::json& json, const Type& value) {                  \
        const Type defaults{};                                                      \
        json = nlohmann::json::object();                                            \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CUGRADE_WRITE_FIELD, __VA_ARGS__)) \
    }                                                                               \
    inline void from_json(const nlohmann::json& json, Type& value) {                \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CUGRADE_READ_FIELD, __VA_ARGS__))  \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace cugrade {

template <class Field>
void write_field(nlohmann::json& json, const char* name, const Field& field, const Field& by_default) {
    if (nlohmann::json written = field; written != nlohmann::json(by_default)) json[name] = std::move(written);
}

template <class Field>
void read_field(const nlohmann::json& json, const char* name, Field& field) {
    if (const auto found = json.find(name); found != json.end()) found->get_to(field);
}

inline std::string to_cbor(const nlohmann::json& value) {
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

}  // namespace cugrade
