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

class Converter {
public:
    explicit Converter(const fs::path& file) : file_(file.string()) {}

    Field field_at(const YAML::Mark& mark, const std::string& key = "") const {
        return {.place = fmt::format("{}:{}", file_, std::max(mark.line, 0) + 1), .key = key};
    }

    Field convert(const YAML::Node& node, Field field, int depth) {
        if (depth > kDeepest || ++values_ > kMostValues) field.fail("this is too large or too deeply nested.");
        if (node.IsScalar()) {
            field.form = Field::Form::Scalar;
            field.scalar = node.Scalar();
        } else if (node.IsSequence()) {
            field.form = Field::Form::List;
            for (const auto& item : node) {
                // An empty item is marked where the next thing starts, so the list's line is the better guide.
                Field child =
                    item.IsNull() ? Field{.place = field.place, .key = field.key} : field_at(item.Mark(), field.key);
                field.children.push_back(convert(item, std::move(child), depth + 1));
            }
        } else if (node.IsMap()) {
            field.form = Field::Form::Map;
            for (const auto& entry : node) {
                Field child = field_at(entry.first.Mark(), entry.first.Scalar());
                if (!entry.first.IsScalar()) child.fail("expected a key before the colon.");
                if (const Field* first = field.find(child.key)) {
                    child.fail(fmt::format("this key appears twice; the first is at {}.", first->place));
                }
                field.children.push_back(convert(entry.second, std::move(child), depth + 1));
            }
        }
        return field;
    }

private:
    std::string file_;
    int values_ = 0;
};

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
    Converter converter(file);
    const std::optional<std::string> text = decode_text(read_file(file));
    if (!text) converter.field_at({}).fail("this is not a text file. Save it as UTF-8.");
    const std::string content = with_plain_spaces(*text);
    try {
        if (const std::optional<YAML::Mark> more = DocumentFinder::second_in(content)) {
            converter.field_at(*more).fail(
                "a second YAML document starts here. Remove the `---` or mend the indentation.");
        }
        const YAML::Node document = YAML::Load(content);
        return converter.convert(document, converter.field_at(document.Mark()), 0);
    } catch (const YAML::Exception& problem) {
        converter.field_at(problem.mark)
            .fail(fmt::format("this is not valid YAML: {}. Check the indentation (spaces, not tabs), brackets and "
                              "quotes on this line and the one before.",
                              problem.msg));
    }
}

}  // namespace cugrade
