#include "grader/report/html.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cctype>

#include "embedded/base_styles.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

const unsigned char* as_octets(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

std::string script_source(std::string_view script) {
    if (script.empty()) return "'none'";
    std::array<char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(as_octets(script), script.size(), reinterpret_cast<unsigned char*>(digest.data()));
    return fmt::format("'sha256-{}'", base64({digest.data(), digest.size()}));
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

std::string html_data(std::string_view id, std::string_view json) {
    std::string html = fmt::format(R"(<script type="application/json" id="{}">)", html_text(id));
    // JSON has a < only inside a string, and without one nothing can end the element or start a comment.
    for (const char letter : json) html += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    return html + "</script>\n";
}

std::string base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), as_octets(bytes),
                                static_cast<int>(bytes.size())));
    return text;
}

std::string html_page(const Page& page) {
    // A browser drops these before it takes the script's digest, and a checkout on Windows may have added them.
    std::string script(page.script);
    std::erase(script, '\r');
    const std::string policy = fmt::format(
        "default-src 'none'; script-src {}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
        "form-action 'none'",
        script_source(script));
    const std::string head = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
)",
                                         policy, html_text(page.title), kBaseStyles, page.styles);
    const std::string tail = (script.empty() ? "" : "<script>" + script + "</script>\n") + "</body>\n</html>\n";
    std::string html;
    html.reserve(head.size() + page.body.size() + tail.size());
    html.append(head).append(page.body).append(tail);
    return html;
}

}  // namespace cugrade
