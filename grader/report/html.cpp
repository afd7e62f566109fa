#include "grader/report/html.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cctype>

#include "embedded/base_styles.hpp"
#include "embedded/page_frame.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

const unsigned char* as_octets(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

std::string script_source(std::string_view script) {
    if (script.empty()) return "none";
    std::array<char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(as_octets(script), script.size(), reinterpret_cast<unsigned char*>(digest.data()));
    return "sha256-" + base64({digest.data(), digest.size()});
}

}  // namespace

std::string html_text(std::string_view text) {
    constexpr std::string_view kSpecial = "&<>\"'";
    constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    std::string html;
    for (const char letter : printable(text)) {
        const size_t place = kSpecial.find(letter);
        html += place == std::string_view::npos ? std::string_view(&letter, 1) : kEntities[place];
    }
    return html;
}

std::string html_link(std::string_view path) {
    std::string link = path.starts_with('/') ? "." : "";  // Two slashes would name another host.
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = std::isalnum(byte) != 0 || std::string_view("-._/").find(letter) != std::string_view::npos;
        link += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return link;
}

// JSON has a < only inside a string, and without one nothing can end the element or start a comment.
std::string html_json(std::string_view json) { return replace_all(json, "<", "\\u003c"); }

std::string fill_in(std::string_view pattern, const std::map<std::string_view, std::string_view>& values) {
    std::string text;
    while (contains(pattern, "@")) {
        text += before(pattern, "@");
        pattern = after(pattern, "@");
        const auto value = values.find(before(pattern, "@"));
        text += value == values.end() ? "@" : value->second;
        if (value != values.end()) pattern = after(pattern, "@");
    }
    return text += pattern;
}

std::string base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), as_octets(bytes),
                                static_cast<int>(bytes.size())));
    return text;
}

std::string html_page(const Page& page) {
    // A browser drops these before it takes the script's digest, and a checkout on Windows may have added them.
    const std::string script = replace_all(page.script, "\r", "");
    std::string frame(kPageFrame);
    if (script.empty()) frame = replace_all(frame, "<script>@SCRIPT@</script>", "");
    return fill_in(frame, {{"SCRIPT_SOURCE", script_source(script)},
                           {"TITLE", html_text(page.title)},
                           {"BASE_STYLES", kBaseStyles},
                           {"STYLES", page.styles},
                           {"BODY", page.body},
                           {"SCRIPT", script}});
}

}  // namespace cugrade
