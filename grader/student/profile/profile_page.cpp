// A profile as a page.
#include <fmt/core.h>

#include <algorithm>

#include "embedded/profile_styles.hpp"
#include "grader/report/html.hpp"
#include "grader/student/profile/sections.hpp"

namespace cugrade {
namespace {

std::string_view class_of(ColumnKind kind) {
    return std::array{"words", "number", "bar", "code"}.at(static_cast<size_t>(kind));
}

std::string cell_html(const std::string& text, ColumnKind kind, double bar) {
    std::string html = html_text(text);
    if (kind == ColumnKind::Bar && !text.empty())
        html = fmt::format(R"(<div><span>{}</span><i style="--share: {:.3f}"></i></div>)", html, bar);
    return fmt::format(R"(<td class="{}">{}</td>)", class_of(kind), html);
}

std::string table_html(const ProfileSection& section) {
    if (section.rows.empty()) return "";
    std::string html = R"(<div class="scrolls" tabindex="0"><table>)";
    if (std::ranges::any_of(section.columns, [](const ProfileColumn& column) { return !column.heading.empty(); })) {
        html += "<tr>";
        for (const auto& [heading, kind] : section.columns)
            html += fmt::format(R"(<th class="{}">{}</th>)", class_of(kind), html_text(heading));
        html += "</tr>\n";
    }
    for (const ProfileRow& row : section.rows) {
        html += fmt::format(R"(<tr class="{}" title="{}">)", row.tag, html_text(row.tip));
        for (size_t column = 0; column < row.cells.size(); ++column)
            html += cell_html(row.cells[column], section.columns[column].kind, row.bar);
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string section_html(const ProfileSection& section) {
    std::string html = fmt::format(R"(<section class="card {0}"><h{1}>{2}</h{1}>)", section.id,
                                   section.id == "summary" ? 1 : 2, html_text(section.title));
    for (const std::string& paragraph : section.lead) html += "<p>" + html_text(paragraph) + "</p>\n";
    if (section.roofline) html += roofline_svg(*section.roofline);
    html += table_html(section);
    for (const std::string& note : section.notes) html += R"(<p class="note">)" + html_text(note) + "</p>\n";
    return html + "</section>\n";
}

}  // namespace

// A page is read from the top, and a terminal from the bottom. So here the advice comes early.
std::string profile_page(const SpeedProfile& profile) {
    const std::vector<ProfileSection> sections = profile_sections(profile, true);
    const auto cards = [&](std::initializer_list<std::string_view> ids) {
        std::string html;
        for (const std::string_view id : ids) {
            for (const ProfileSection& section : sections) html += section.id == id ? section_html(section) : "";
        }
        return html;
    };
    return html_page({.title = profile.result.name + " · profile · cugrade",
                      .body = fmt::format("<main>{}<div class=\"columns\"><div>{}</div><div>{}</div></div>{}</main>\n",
                                          cards({"summary", "advice"}), cards({"roofline"}),
                                          cards({"bounds", "change", "kernel"}), cards({"source"})),
                      .styles = kProfileStyles});
}

}  // namespace cugrade
