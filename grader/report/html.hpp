// What all of cugrade's pages share. A page is one file that loads nothing, and runs no script but its own.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cugrade {

// Any bytes, as an element's text or a quoted attribute's value. Those that are not printable UTF-8 become \xNN.
std::string html_text(std::string_view text);

// A relative path as a link's target: all but letters, digits and "-._/" is percent-encoded.
std::string html_link(std::string_view path);

// JSON as the content of a script element. Pass students' text through printable() before it goes into the JSON, which
// has to be UTF-8.
std::string html_json(std::string_view json);

// Replaces each @NAME@ that has a value. The values are neither escaped nor searched for further names.
std::string fill_in(std::string_view pattern, const std::map<std::string_view, std::string_view>& values);

std::string base64(std::string_view bytes);

struct Page {
    std::string title;        // Text.
    std::string body;         // HTML. The policy lets no script or event attribute in it run.
    std::string_view styles;  // After those of base.css.
    std::string_view script;  // Runs once the body is there.
};

std::string html_page(const Page& page);

}  // namespace cugrade
