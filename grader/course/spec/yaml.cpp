// Turns a file into Fields. Only this file includes yaml-cpp, whose headers are slow to compile.
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "grader/course/spec/field.hpp"
#include "harness/base/decode.hpp"

namespace cugrade {
namespace {

// An alias may contain itself, or double the file at every level.
constexpr int kDeepest = 16;
constexpr int kMostValues = 100'000;

Field field_at(const fs::path& file, const YAML::Mark& mark, const std::string& key = "") {
    return {.place = fmt::format("{}:{}", file.string(), std::max(mark.line, 0) + 1), .key = key};
}

// `values` counts the fields of the whole file.
Field convert(const fs::path& file, const YAML::Node& node, Field field, int depth, int& values) {
    using enum Field::Form;
    if (depth > kDeepest || ++values > kMostValues) field.fail("this is too large or too deeply nested.");
    field.form = node.IsScalar() ? Scalar : node.IsSequence() ? List : node.IsMap() ? Map : Empty;
    field.scalar = node.Scalar();
    for (const auto& item : node) {
        Field child{.place = field.place, .key = field.key};
        if (field.form == Map) {
            child = field_at(file, item.first.Mark(), item.first.Scalar());
            if (!item.first.IsScalar()) child.fail("expected a key before the colon.");
            if (const Field* first = field.find(child.key))
                child.fail(fmt::format("this key appears twice; the first is at {}.", first->place));
        } else if (!item.IsNull()) {
            // An empty item is marked where the next thing starts, so it keeps the list's line.
            child = field_at(file, item.Mark(), field.key);
        }
        const YAML::Node& value = field.form == Map ? item.second : static_cast<const YAML::Node&>(item);
        field.children.push_back(convert(file, value, std::move(child), depth + 1, values));
    }
    return field;
}

// YAML::Load ignores whatever follows the first document, and YAML::LoadAll never returns from a stray comma.
class DocumentFinder : public YAML::EventHandler {
public:
    static std::optional<YAML::Mark> second_in(const std::string& content) {
        std::istringstream input(content);
        YAML::Parser parser(input);
        DocumentFinder finder;
        const bool found = parser.HandleNextDocument(finder) && parser.HandleNextDocument(finder);
        return found && finder.has_content_ ? std::optional(finder.start_) : std::nullopt;
    }

private:
    void OnDocumentStart(const YAML::Mark& mark) override {
        start_ = mark;
        has_content_ = false;
    }
    void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {
        has_content_ = true;
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
    void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
    void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}

    YAML::Mark start_;
    bool has_content_ = false;
};

}  // namespace

Field read_yaml(const fs::path& file) {
    const std::optional<std::string> text = decode_text(read_file(file));
    if (!text) field_at(file, {}).fail("this is not a text file. Save it as UTF-8.");
    const std::string content = with_plain_spaces(*text);
    try {
        if (const std::optional<YAML::Mark> more = DocumentFinder::second_in(content))
            field_at(file, *more).fail("a second YAML document starts here. Remove the `---` or mend the indentation.");
        const YAML::Node document = YAML::Load(content);
        int values = 0;
        return convert(file, document, field_at(file, document.Mark()), 0, values);
    } catch (const YAML::Exception& problem) {
        field_at(file, problem.mark)
            .fail(fmt::format("this is not valid YAML: {}. Check the indentation (spaces, not tabs), brackets and "
                              "quotes on this line and the one before.",
                              problem.msg));
    }
}

}  // namespace cugrade
