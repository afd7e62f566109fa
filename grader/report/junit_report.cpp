#include <pugixml.hpp>
#include <sstream>

#include "grader/report/exercise_text.hpp"
#include "grader/report/finding_text.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

// U+FFFE and U+FFFF are valid UTF-8, but XML forbids them.
std::string xml_characters(std::string_view text) {
    return replace_all(replace_all(printable(text), "\xef\xbf\xbe", "\\ufffe"), "\xef\xbf\xbf", "\\uffff");
}

// The name is the same on every run, since merge requests compare by it. GitLab shows only the text, not the message.
void add_test_case(pugi::xml_node suite, const ExerciseResult& result, const char* name, const char* outcome,
                   std::string_view message, std::string_view text) {
    constexpr size_t kLongestMessage = 200;
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = xml_characters(result.name).c_str();
    test.append_attribute("name") = name;
    test.append_attribute("file") = xml_characters(result.file).c_str();
    pugi::xml_node details = test.append_child(outcome);
    if (!message.empty())
        details.append_attribute("message") = xml_characters(clipped(message, kLongestMessage)).c_str();
    details.text() = xml_characters(text).c_str();
}

void add_counts(pugi::xml_node parent) {
    for (const auto& [name, query] : {std::pair("tests", ".//testcase"),
                                      {"failures", ".//failure"},
                                      {"errors", ".//error"},
                                      {"skipped", ".//skipped"}})
        parent.append_attribute(name) = parent.select_nodes(query).size();
}

}  // namespace

std::string junit_report(const std::vector<ExerciseResult>& results, bool strict) {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node suites = document.append_child("testsuites");
    suites.append_attribute("name") = "cugrade";
    for (const ExerciseResult& result : results) {
        pugi::xml_node suite = suites.append_child("testsuite");
        suite.append_attribute("name") = xml_characters(result.name).c_str();
        const std::string cause =
            result.findings.empty() ? std::string(name_of(result.verdict)) : finding_summary(result.findings[0]);
        const std::pair<const char*, std::string_view> by_verdict[] = {{"system-out", ""},
                                                                       {"failure", cause},
                                                                       {"failure", cause},
                                                                       {strict ? "failure" : "skipped", cause},
                                                                       {"error", kNoVerdict}};
        const auto& [outcome, message] = by_verdict[static_cast<size_t>(result.verdict)];
        add_test_case(suite, result, "check", outcome, message, exercise_text(result));
        if (result.unmeasured > 0)
            add_test_case(suite, result, "unmeasured points", "skipped", "unmeasured", unmeasured_text(result));
        add_counts(suite);
    }
    add_counts(suites);
    std::ostringstream xml;
    document.save(xml, "  ");
    return xml.str();
}

}  // namespace cugrade
