#include "harness/compile/serial_caller.hpp"

#include <fmt/core.h>

#include "harness/base/text.hpp"
#include "harness/compile/caller.hpp"
#include "harness/plan/serial_calls.hpp"

namespace cugrade {
namespace {

// A cugrade_writer<T> converts to a pointer to any spelling of T, and a cugrade_reader<T> only to a const one.
constexpr std::string_view kSerialHelpers = R"(
template <bool> struct cugrade_if {};
template <> struct cugrade_if<true> { typedef int type; };
template <class T> struct cugrade_writer {
    void* data;
    template <class U, typename cugrade_if<cugrade_alike<T, U>>::type = 0> operator U*() const { return (U*)data; }
};
template <class T> struct cugrade_reader {
    void* data;
    template <class U, typename cugrade_if<cugrade_alike<T, U>>::type = 0> operator const U*() const { return (U*)data; }
};
inline const char* cugrade_text(const char* text) { return text ? __builtin_strdup(text) : nullptr; }
template <class S> auto cugrade_text(const S& text) -> decltype(text.c_str()) { return cugrade_text(text.c_str()); }
)";

// One parameter of `generate` or `check`, and its place among a SerialCall's values.
struct AuthorParameter {
    Parameter parameter;
    size_t place;
};

struct AuthorFunction {
    const char* name;
    const char* key;  // In the spec.
    const char* result;
    std::vector<AuthorParameter> passed;
};

Parameter with_role(Parameter parameter, Role role) {
    if (parameter.role != Role::Scalar) parameter.role = role;
    return parameter;
}

std::vector<AuthorFunction> hooks_for(const std::vector<Parameter>& parameters, const std::vector<std::string>& sizes) {
    AuthorFunction generate{"generate", "generator", "void"};
    AuthorFunction check{"check", "checker", "std::string"};
    bool generates = false;
    bool checks = false;
    size_t place = 0;
    for (const Parameter& parameter : parameters) {
        if (parameter.role != Role::Output)
            generate.passed.push_back({with_role(parameter, parameter.generated ? Role::InOut : Role::Input), place});
        check.passed.push_back({with_role(parameter, Role::Input), place++});
        generates = generates || parameter.generated;
        checks = checks || parameter.checked;
    }
    for (const std::string& size : sizes) {
        generate.passed.push_back({{size, ElementType::Int64}, place});
        check.passed.push_back({{size, ElementType::Int64}, place++});
    }
    generate.passed.push_back({{"seed", ElementType::Uint64}, place++});
    for (const Parameter& parameter : parameters) {
        if (!parameter.checked) continue;
        check.passed.push_back({{"expected_" + parameter.name, parameter.type, Role::Input}, place++});
        if (parameter.role == Role::InOut)
            check.passed.push_back({{"initial_" + parameter.name, parameter.type, Role::Input}, place++});
    }
    std::vector<AuthorFunction> hooks;
    if (generates) hooks.push_back(std::move(generate));
    if (checks) hooks.push_back(std::move(check));
    return hooks;
}

std::string call_of(const AuthorFunction& hook) {
    std::vector<std::string> arguments;
    for (const auto& [parameter, place] : hook.passed) {
        const char* type = built_in_name(parameter.type);
        arguments.push_back(parameter.role == Role::Scalar
                                ? fmt::format("*({}*)cugrade_values[{}]", type, place)
                                : fmt::format("cugrade_{}<{}>{{*(void**)cugrade_values[{}]}}",
                                              parameter.role == Role::Input ? "reader" : "writer", type, place));
    }
    const std::string call = fmt::format("::{}({})", hook.name, join(arguments, ", "));
    return std::string_view(hook.result) == "void" ? call : fmt::format("return cugrade_text({})", call);
}

// The library has a C++ runtime of its own, so only it can catch what it throws. The #line names the function in
// errors.
std::string entry_point(std::string_view name, const std::string& statement) {
    return fmt::format(R"(#line 1 "{0}_{2}"
extern "C" const char* {1}{2}(void** cugrade_values, bool* cugrade_threw) {{
    try {{
        {3};
        return nullptr;
    }} catch (const std::exception& cugrade_thrown) {{
        *cugrade_threw = true;
        return cugrade_text(cugrade_thrown.what());
    }} catch (...) {{
        *cugrade_threw = true;
        return "it is no std::exception";
    }}
}}
)",
                       kCallerName, kSerialCallPrefix, name, statement);
}

}  // namespace

std::string serial_caller_source(const std::string& source, const std::vector<Parameter>& parameters,
                                 const std::vector<std::string>& sizes) {
    std::string text = "#include <exception>\n" + caller_source({source}, parameters, kSerialHelpers);
    text += entry_point("solve", "cugrade_call_solve(cugrade_values)");
    for (const AuthorFunction& hook : hooks_for(parameters, sizes)) text += entry_point(hook.name, call_of(hook));
    return text;
}

std::string explain_serial_call(std::string_view headline, const std::vector<Parameter>& parameters,
                                const std::vector<std::string>& sizes) {
    for (const AuthorFunction& hook : hooks_for(parameters, sizes)) {
        if (!headline.starts_with(fmt::format("{}_{}", kCallerName, hook.name))) continue;
        std::vector<Parameter> declared;
        declared.reserve(hook.passed.size());
        for (const AuthorParameter& passed : hook.passed) declared.push_back(passed.parameter);
        return fmt::format("The spec has `{}: true`, so this file must define:\n    {} {}({})", hook.key, hook.result,
                           hook.name, parameter_list(declared));
    }
    return "";
}

}  // namespace cugrade
