#include "harness/compile/caller.hpp"

#include <fmt/core.h>

#include <array>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct TypeName {
    const char* shown;
    const char* built_in;  // Needs no header, which the student's macros could break or be broken by.
};

// In the order of ElementType.
constexpr std::array<TypeName, 10> kTypeNames = {{{"int8_t", "signed char"},
                                                  {"unsigned char", "unsigned char"},
                                                  {"short", "short"},
                                                  {"unsigned short", "unsigned short"},
                                                  {"int", "int"},
                                                  {"unsigned int", "unsigned int"},
                                                  {"long long", "long long"},
                                                  {"unsigned long long", "unsigned long long"},
                                                  {"float", "float"},
                                                  {"double", "double"}}};

// cugrade_plain<T> is T without qualifiers, with one name for integers of the same size and sign.
constexpr std::string_view kTraits = R"(
template <class T> struct cugrade_plain { typedef T type; };
template <class T> struct cugrade_plain<const T> : cugrade_plain<T> {};
template <class T> struct cugrade_plain<volatile T> : cugrade_plain<T> {};
template <class T> struct cugrade_plain<const volatile T> : cugrade_plain<T> {};
template <class T> struct cugrade_plain<T*> { typedef typename cugrade_plain<T>::type* type; };
template <class T> struct cugrade_plain<T* __restrict__> : cugrade_plain<T*> {};
template <> struct cugrade_plain<char> { typedef signed char type; };
template <> struct cugrade_plain<long> { typedef long long type; };
template <> struct cugrade_plain<unsigned long> { typedef unsigned long long type; };
template <class A, class B> struct cugrade_same { static constexpr bool value = false; };
template <class A> struct cugrade_same<A, A> { static constexpr bool value = true; };
template <class A, class B>
constexpr bool cugrade_alike = cugrade_same<typename cugrade_plain<A>::type, typename cugrade_plain<B>::type>::value;
typedef void** cugrade_pointers;
)";

std::string declared_type(const Parameter& parameter, const char* TypeName::*spelling) {
    return fmt::format("{}{}{}", parameter.role == Role::Input ? "const " : "",
                       kTypeNames.at(static_cast<size_t>(parameter.type)).*spelling,
                       parameter.role == Role::Scalar ? "" : "*");
}

}  // namespace

std::string caller_source(const std::vector<std::string>& sources, const std::vector<Parameter>& parameters,
                          std::string_view helpers) {
    std::string includes;
    for (const std::string& source : sources) includes += fmt::format("#include \"{}\"\n", source);
    std::string template_parameters = "class R";
    std::string deduced_types = "R";
    std::string expected_types = "void";
    std::string fits = "true";
    std::string getters;
    std::vector<std::string> arguments;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const std::string type = declared_type(parameters[index], &TypeName::built_in);
        template_parameters += fmt::format(", class A{}", index);
        deduced_types += fmt::format(", A{}", index);
        expected_types += ", " + type;
        fits += fmt::format(" && cugrade_alike<A{}, {}>", index, type);
        getters += fmt::format("    static A{0} cugrade_get{0}(void** all) {{ return *(A{0}*)all[{0}]; }}\n", index);
        arguments.push_back(fmt::format("cugrade_found::cugrade_get{}(cugrade_arguments)", index));
    }
    // All that can come before the student's macros does. The overloads of cugrade_match pick solve from others of
    // that name: by the exact types, or else by their number. The call names solve, so that nvcc refuses a kernel.
    return fmt::format(R"({0}
template <{1}> struct cugrade_signature {{
    static constexpr bool cugrade_fits = {2};
{3}}};
struct cugrade_misfit : cugrade_signature<{4}> {{ static constexpr bool cugrade_fits = false; }};
cugrade_signature<{4}> cugrade_match(void (*)({5}), int);
template <class R> cugrade_signature<{4}> cugrade_match(R (*)({5}), int);
template <{1}> cugrade_signature<{6}> cugrade_match(R (*)({7}), long);
template <class R, class... A> cugrade_misfit cugrade_match(R (*)(A...), ...);
{8}typedef decltype(cugrade_match(::solve, 0)) cugrade_found;
static_assert(cugrade_found::cugrade_fits, "wrong signature");
extern "C" void cugrade_call_solve(cugrade_pointers cugrade_arguments) {{ (void)::solve({9}); }}
)",
                       std::string(kTraits).append(helpers), template_parameters, fits, getters, expected_types,
                       after(expected_types, ", "), deduced_types, after(deduced_types, ", "), includes,
                       join(arguments, ", "));
}

const char* built_in_name(ElementType type) { return kTypeNames.at(static_cast<size_t>(type)).built_in; }

std::string parameter_list(const std::vector<Parameter>& parameters) {
    std::vector<std::string> declarations;
    declarations.reserve(parameters.size());
    for (const Parameter& parameter : parameters) {
        declarations.push_back(declared_type(parameter, &TypeName::shown) + " " + parameter.name);
    }
    return join(declarations, ", ");
}

std::string expected_signature(const std::vector<Parameter>& parameters) {
    return fmt::format("extern \"C\" void solve({})", parameter_list(parameters));
}

std::string explain_solve_error(std::string_view errors, const std::vector<Parameter>& parameters) {
    struct Cause {
        const char* symptom;
        const char* sentence;
    };
    constexpr const char* kMissing = "The file does not define a function named solve. It must be declared like this:";
    constexpr std::array<Cause, 5> kCauses = {{
        {"has no \"solve\"", kMissing},
        {"has not been declared", kMissing},
        {"undefined reference", kMissing},
        {"__global__",
         "solve is marked __global__, but it is the function on the CPU that launches your kernel. Give the kernel "
         "another name, and declare solve like this:"},
        {"__device__", "solve is marked __device__, but it runs on the CPU. It must be declared like this:"},
    }};
    const char* sentence = "solve has the wrong parameters. It must be declared like this:";
    for (const Cause& cause : kCauses) {
        if (!contains(errors, cause.symptom)) continue;
        sentence = cause.sentence;
        break;
    }
    return fmt::format("{}\n    {}", sentence, expected_signature(parameters));
}

int line_of_function(const std::string& text, const std::string& name) {
    int number = 0;
    for (const std::string& line : split(text, '\n')) {
        ++number;
        const std::string code = " " + std::string(before(before(line, "//"), "/*"));
        if (!trim(code).starts_with('*') && trim(after(code, " " + name)).starts_with('(')) return number;
    }
    return 0;
}

}  // namespace cugrade
