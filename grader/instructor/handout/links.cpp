#include "grader/instructor/handout/links.hpp"

#include <set>

#include "harness/base/text.hpp"

namespace cugrade {
namespace {

struct Link {
    size_t start = 0;  // Of the [, or of the ! before it.
    size_t end = 0;
    std::string words;
    fs::path target;
};

// Code is skipped, where a[i](x) is no link.
std::vector<Link> links_in(const std::string& text, const fs::path& page) {
    std::vector<Link> links;
    size_t open = std::string::npos;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '`') {
            const std::string fence(std::min(text.find_first_not_of('`', at), text.size()) - at, '`');
            const size_t close = text.find(fence, at + fence.size());
            at = (close == std::string::npos ? at : close) + fence.size() - 1;
        }
        if (text[at] == '[') open = at;
        if (open == std::string::npos || text.compare(at, 2, "](") != 0) continue;
        const size_t close = text.find_first_of(")\n", at);
        if (close == std::string::npos || text[close] != ')') continue;
        const std::string_view target = before(before(std::string_view(text).substr(at + 2, close - at - 2), " "), "#");
        if (!target.empty() && !contains(target, ":")) {
            links.push_back({open > 0 && text[open - 1] == '!' ? open - 1 : open, close + 1,
                             text.substr(open + 1, at - open - 1),
                             (page.parent_path() / replace_all(target, "%20", " ")).lexically_normal()});
        }
        open = std::string::npos;
        at = close;
    }
    return links;
}

bool leads_somewhere(const fs::path& target, const FileSet& files) {
    const auto next = files.lower_bound(target);
    return next != files.end() && (next->first == target || next->first.string().starts_with((target / "").string()));
}

}  // namespace

std::vector<fs::path> linked_files(const std::string& text, const fs::path& page) {
    std::vector<fs::path> targets;
    for (const Link& link : links_in(text, page)) targets.push_back(link.target);
    return targets;
}

bool is_reading_matter(const fs::path& file) {
    return std::set<fs::path>{".md", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg"}.contains(file.extension());
}

std::string without_dead_links(const std::string& text, const fs::path& page, const FileSet& files) {
    std::string result;
    size_t copied = 0;
    for (const Link& link : links_in(text, page)) {
        if (leads_somewhere(link.target, files)) continue;
        result += text.substr(copied, link.start - copied) + link.words;
        copied = link.end;
    }
    return result + text.substr(copied);
}

}  // namespace cugrade
