#include "grader/instructor/submissions/documents.hpp"

#include <algorithm>

namespace cugrade {

std::vector<ChosenDocument> documents_among(const std::vector<Item>& items, const Claims& claims) {
    constexpr size_t kMostDocuments = 20;
    std::vector<ChosenDocument> documents;
    for (const Item& item : items) {
        const std::vector<std::string> parts = path_parts(item.place.path);
        if (!item.is_typed_in && (!is_document_name(item.place.path) || claims.is_course_page(item.place.path)))
            continue;
        // A browser would run the scripts of a page that a student wrote.
        const std::string name = item.is_typed_in ? "typed-in.txt" : parts.back();
        documents.push_back({name, item.place.origin, item.is_read ? std::optional(item.bytes) : std::nullopt});
    }
    std::stable_partition(documents.begin(), documents.end(),
                          [](const ChosenDocument& one) { return read_file_name(one.name).extension == ".pdf"; });
    if (documents.size() > kMostDocuments) documents.resize(kMostDocuments);
    return documents;
}

}  // namespace cugrade
