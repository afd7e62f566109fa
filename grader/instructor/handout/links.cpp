#include "grader/instructor/handout/links.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "harness/base/paths.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// The place of the bracket that pairs with the one at `place`, searching in the direction of `step`; npos if none does.
size_t matching_bracket(const std::string& text, size_t place, char other, int step) {
    const char first = text[place];
    for (int depth = 0; place < text.size(); place += step) {
        depth += text[place] == first ? 1 : text[place] == other ? -1 : 0;
        if (depth == 0) return place;
    }
    return std::string::npos;
}

}  // namespace

std::vector<fs::path> linked_files(const std::string& text, const fs::path& page) {
    const std::shared_ptr<cmark_node> root(cmark_parse_document(text.data(), text.size(), 0), cmark_node_free);
    const std::shared_ptr<cmark_iter> nodes(cmark_iter_new(root.get()), cmark_iter_free);
    std::vector<fs::path> targets;
    while (cmark_iter_next(nodes.get()) != CMARK_EVENT_DONE) {
        const char* url = cmark_node_get_url(cmark_iter_get_node(nodes.get()));
        if (url == nullptr || cmark_iter_get_event_type(nodes.get()) != CMARK_EVENT_ENTER) continue;
        const std::string target = replace_all(before(url, "#"), "%20", " ");
        if (!target.empty() && !contains(target, ":"))
            targets.push_back((page.parent_path() / target).lexically_normal());
    }
    return targets;
}

// cmark gives no exact place for a link, and would change the whole page if it wrote it out again. So each "[...](...)"
// is replaced on trial, and the edit is kept if cmark then finds one dead link fewer.
std::string without_dead_links(std::string text, const fs::path& page, const FileSet& files) {
    const auto dead_links = [&](const std::string& markdown) {
        return std::ranges::count_if(linked_files(markdown, page), [&](const fs::path& target) {
            const auto next = files.lower_bound(target);
            return next == files.end() || !is_within(next->first, target);
        });
    };
    auto dead = dead_links(text);
    for (size_t at = text.find("]("); dead > 0 && at != std::string::npos; at = text.find("](", at + 1)) {
        const size_t open = matching_bracket(text, at, '[', -1);
        const size_t close = matching_bracket(text, at + 1, ')', 1);
        if (open == std::string::npos || close == std::string::npos) continue;
        const size_t start = open > 0 && text[open - 1] == '!' ? open - 1 : open;
        const std::string edited =
            text.substr(0, start) + text.substr(open + 1, at - open - 1) + text.substr(close + 1);
        if (dead_links(edited) != dead - 1) continue;
        text = edited;
        at = start;
        --dead;
    }
    return text;
}

}  // namespace cugrade
