#include "grader/instructor/submissions/candidates.hpp"

#include <algorithm>
#include <array>

#include "harness/base/text.hpp"
#include "harness/compile/source.hpp"

namespace cugrade {
namespace {

bool is_compiled_program(std::string_view bytes) { return bytes.starts_with("\177ELF") || bytes.starts_with("MZ\x90"); }

// RTF, JSON, a web page, a PDF, or what Git LFS keeps in place of a file.
bool is_text_in_another_format(std::string_view text) {
    return std::ranges::any_of(std::array{"{", "<!", "<?", "<html", "%PDF", "version https://git-lfs"},
                               [&](const char* start) { return trim(text).starts_with(start); });
}

bool lies_aside(const SubmittedFile& file) {
    const std::vector<std::string> parts = path_parts(file.path);
    const auto is_aside = [](const std::string& folder) {
        return caseless(folder) == "solutions" || is_build_folder(folder);
    };
    return file.name.is_backup() || (!parts.empty() && std::any_of(parts.begin(), parts.end() - 1, is_aside));
}

// Sets the state of a file that was not refused. Returns false for one of the course's own files.
bool classify(Candidate& one, const ExerciseMatcher& matcher) {
    using enum Candidate::State;
    const SubmittedFile& file = *one.file;
    const bool is_source = file.name.kind == FileKind::Source;
    if (!is_source && (!file.name.could_hold_code() || is_compiled_program(file.bytes))) return true;
    if (file.name.extension == ".md" && contains(file.path, "docs/")) return true;  // A handout's own pages.
    if (const fs::path own = matcher.course_file_at(file.path); !own.empty()) {
        // A student may have given their answer a path that the course happens to have too.
        if (one.match.strength != PathMatch::Strength::Named) return false;
        if (decode_source(read_file(own)) == decode_source(file.bytes)) return false;
    }
    if (!is_source) {
        const bool is_plain = !file.bytes.empty() && !contains(file.bytes, {"\0", 1});
        const bool has_solve = contains(file.bytes, contains(file.bytes, "__global__") ? "solve" : "void solve");
        const bool may_compile = file.name.stem != "serial" && !file.name.is_notebook();
        one.state = !is_plain ? Unknown : has_solve && may_compile ? Code : Text;
        if (one.state != Code) return true;
    }
    const std::optional<std::string> text = decode_source(file.bytes);
    if (is_source && (!text || trim(*text).empty() || is_text_in_another_format(*text))) {
        one.state = is_compiled_program(file.bytes) || (text && trim(*text).empty()) ? Blank : Refused;
        one.refusal = !text                ? "is not text"
                      : one.state == Blank ? "is empty"
                                           : "is not C++, but text in another format";
        return true;
    }
    one.shape = SolveShape(text.value_or(""));
    const Exercise* owner = matcher.owner_of_stub(text.value_or(""), one.shape, one.match.exercise);
    one.state = owner == nullptr ? (is_source ? Work : Code) : is_source ? Stub : NoCode;
    if (owner != nullptr && owner != one.match.exercise) one.match = {owner, PathMatch::Strength::Nearby};
    return true;
}

}  // namespace

std::vector<Candidate> candidates_among(const SubmittedFiles& files, const ExerciseMatcher& matcher) {
    std::vector<Candidate> candidates;
    for (const SubmittedFile& file : files.all()) {
        Candidate one{&file,        matcher.match(file.path), Candidate::State::NoCode, file.refusal,
                      SolveShape(), lies_aside(file)};
        if (!file.refusal.empty()) one.state = Candidate::State::Refused;
        if (!file.refusal.empty() || classify(one, matcher)) candidates.push_back(std::move(one));
    }
    return candidates;
}

std::vector<ChosenDocument> documents_among(const SubmittedFiles& files, const ExerciseMatcher& matcher) {
    constexpr size_t kMostDocuments = 20;
    std::vector<ChosenDocument> documents;
    for (const SubmittedFile& file : files.all()) {
        const bool is_document = file.name.kind == FileKind::Other && file.name.could_be_document() &&
                                 !file.path.empty() && !is_compiled_program(file.bytes) &&
                                 matcher.course_file_at(file.path).empty();
        if (!is_document && !file.is_typed_in) continue;
        // A browser would run the scripts of a page that a student wrote, whatever its extension.
        const bool may_be_page =
            trim(decode(file.bytes.substr(0, 256)).text).find('<') <= kByteOrderMark.size() ||
            is_listed(file.name.extension, ".html .htm .shtml .xhtml .xht .svg .svgz .xml .mht .mhtml");
        const std::string name = file.is_typed_in ? "typed-in" : path_parts(file.path).back();
        documents.push_back({file.is_typed_in || may_be_page ? name + ".txt" : name, file.origin, file.bytes});
    }
    std::ranges::stable_partition(documents,
                                  [](const ChosenDocument& one) { return caseless(one.name).ends_with(".pdf"); });
    if (const size_t count = documents.size(); count > kMostDocuments) {
        documents.resize(kMostDocuments);
        documents.push_back({.origin = count_of(count - kMostDocuments, "more file")});
    }
    return documents;
}

}  // namespace cugrade
