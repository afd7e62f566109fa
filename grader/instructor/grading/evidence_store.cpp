#include "grader/instructor/grading/evidence_store.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/judge/result.hpp"
#include "harness/base/error.hpp"
#include "harness/base/hash.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr int kEvidenceFormat = 2;

using Node = nlohmann::json;

// Each `fields` serves both for writing and for reading.
template <class Visit>
void fields(Visit& visit, SourceLine& where) {
    visit("file", where.file);
    visit("line", where.line);
}

template <class Visit>
void fields(Visit& visit, Finding& finding) {
    visit("kind", finding.kind);
    visit("severity", finding.severity);
    visit("message", finding.message);
    visit("where", finding.where);
    visit("related", finding.related);
    visit("title", finding.title);
    visit("hint", finding.hint);
    visit("case", finding.case_name);
    visit("launch", finding.launch);
    visit("needs_confirming", finding.needs_confirming);
    visit("may_be_chance", finding.may_be_chance);
    visit("is_stall", finding.is_stall);
}

template <class Visit>
void fields(Visit& visit, Elements& elements) {
    visit("count", elements.count);
    visit("first", elements.first);
    visit("last", elements.last);
}

template <class Visit>
void fields(Visit& visit, Mismatch& mismatch) {
    visit("argument", mismatch.argument);
    visit("is_input", mismatch.is_input);
    visit("wrong", mismatch.wrong);
    visit("unwritten", mismatch.unwritten);
    visit("actual", mismatch.actual);
    visit("expected", mismatch.expected);
    visit("objection", mismatch.objection);
}

template <class Visit>
void fields(Visit& visit, Launch& launch) {
    visit("kernel", launch.kernel);
    visit("grid", launch.grid);
    visit("block", launch.block);
    visit("ran", launch.ran);
}

template <class Visit>
void fields(Visit& visit, LineCounts& line) {
    visit("where", line.where);
    for (const auto& [name, count] : kCountFields) visit(name, line.counts.*count);
}

template <class Visit>
void fields(Visit& visit, Times& times) {
    visit("student_us", times.student_us);
    visit("reference_us", times.reference_us);
    visit("copy_gb_per_s", times.copy_gb_per_s);
    visit("peak_gflop_per_s", times.peak_gflop_per_s);
    visit("doubt", times.doubt);
}

template <class Visit>
void fields(Visit& visit, CaseRun& run) {
    Record& record = run.record;
    visit("case", run.case_index);
    visit("backend", run.backend);
    visit("findings", record.findings);
    visit("returned", record.returned);
    visit("mismatches", record.mismatches);
    visit("host_made_output", record.host_made_output);
    visit("first_launches", record.launches.first);
    visit("launches", record.launches.count);
    visit("max_blocks", record.launches.max_blocks);
    visit("max_threads", record.launches.max_threads);
    visit("max_block_size", record.launches.max_block_size);
    visit("counters", record.counters.lines);
    visit("bytes_loaded_from", record.counters.bytes_loaded_from);
    visit("times", record.times);
    visit("printed", record.printed);
}

template <class Visit>
void fields(Visit& visit, Attempt& attempt) {
    Evidence& evidence = attempt.evidence;
    visit("error", attempt.error);
    visit("seen_before", attempt.seen_before);
    visit("cause", attempt.cause);
    visit("stamp", attempt.stamp);
    visit("compile_findings", evidence.compile_findings);
    visit("compiler_warnings", evidence.compiler_warnings);
    visit("runs", evidence.runs);
    visit("gpu", evidence.gpu_name);
    visit("why_no_gpu", evidence.why_no_gpu);
    visit("gpu_failed", evidence.gpu_failed);
    visit("serial_us", evidence.serial_us);
    visit("tuned_ratio", evidence.tuned_ratio);
    visit("why_not_counted", evidence.why_not_counted);
}

template <class Value>
constexpr bool kIsPlain =
    std::is_arithmetic_v<Value> || std::is_same_v<Value, Dim3> || std::is_same_v<Value, std::set<std::string>>;

class EvidenceWriter {
public:
    template <class Value>
    void operator()(const char* name, Value& value) {
        // A finding's launch is not 0 by default, so no signed number is left out.
        if constexpr (std::is_unsigned_v<Value> || std::is_floating_point_v<Value>) {
            if (value == Value{}) return;
        }
        Node node = write(value);
        const bool is_blank = node.is_string() ? node.get_ref<const std::string&>().empty() : node.empty();
        if (!is_blank) node_[name] = std::move(node);
    }

    template <class Value>
    static Node write(Value& value) {
        if constexpr (kIsPlain<Value>) {
            return value;
        } else {
            EvidenceWriter writer;
            fields(writer, value);
            return std::move(writer.node_);
        }
    }

private:
    static Node write(std::string& text) { return printable(text); }
    static Node write(Kind& kind) { return name_of(kind); }
    static Node write(Backend& backend) { return name_of(backend); }
    static Node write(Severity& severity) { return severity == Severity::Error ? "error" : "warning"; }
    static Node write(std::map<std::string, uint64_t>& numbers) {
        Node object = Node::object();
        for (const auto& [name, number] : numbers) object[printable(name)] = number;
        return object;
    }
    template <class Item>
    static Node write(std::vector<Item>& items) {
        Node list = Node::array();
        for (Item& item : items) list.push_back(write(item));
        return list;
    }

    Node node_ = Node::object();
};

class EvidenceReader {
public:
    explicit EvidenceReader(const Node& node) : node_(node) {}

    template <class Value>
    void operator()(const char* name, Value& value) const {
        if (const auto found = node_.find(name); found != node_.end() && !found->is_null()) read(*found, value);
    }

    template <class Value>
    static void read(const Node& node, Value& value) {
        if constexpr (kIsPlain<Value>) {
            node.get_to(value);
        } else {
            const EvidenceReader reader(node);
            fields(reader, value);
        }
    }

private:
    static void read(const Node& node, std::string& text) { node.get_to(text); }
    static void read(const Node& node, std::map<std::string, uint64_t>& numbers) { node.get_to(numbers); }
    static void read(const Node& node, Kind& kind) {
        const std::optional<Kind> named = kind_named(node.get<std::string>());
        if (!named) throw Error("an unknown kind of finding");
        kind = *named;
    }
    static void read(const Node& node, Backend& backend) {
        backend = node.get<std::string>() == name_of(Backend::Gpu) ? Backend::Gpu : Backend::Simulator;
    }
    static void read(const Node& node, Severity& severity) {
        severity = node.get<std::string>() == "error" ? Severity::Error : Severity::Warning;
    }
    template <class Item>
    static void read(const Node& node, std::vector<Item>& items) {
        items.reserve(node.size());
        for (const Node& item : node) read(item, items.emplace_back());
    }

    const Node& node_;
};

std::string cases_text(const std::vector<SpecCase>& cases) {
    std::string text;
    for (const SpecCase& task : cases) text += (text.empty() ? "" : "; ") + printable(task.run.name);
    return text;
}

// The file's first line. A file is named after its key, so evidence under another's name fails the checksum too.
std::string first_line(const fs::path& file, const std::string& rest) {
    return fmt::format(R"({{"format":{},"checksum":"{}",)", kEvidenceFormat, fingerprint({file.filename(), rest}));
}

}  // namespace

void save_attempt(const fs::path& file, Attempt attempt) {
    for (CaseRun& run : attempt.evidence.runs) {
        Counters& counters = run.record.counters;
        if (!counters.lines.empty() && !attempt.evidence.cases.at(run.case_index).counted)
            counters = {.lines = {{.counts = counters.total()}}};
    }
    Node node = EvidenceWriter::write(attempt);
    node["cases"] = cases_text(attempt.evidence.cases);
    const std::string rest = node.dump().substr(1) + "\n";  // The first line opens the object.
    write_file(file, first_line(file, rest) + "\n" + rest);
}

std::optional<Attempt> load_attempt(const fs::path& file, const std::vector<SpecCase>& cases) {
    if (!fs::exists(file)) return std::nullopt;
    const std::string text = read_file(file);
    if (before(text, "\n") != first_line(file, std::string(after(text, "\n")))) return std::nullopt;
    Attempt attempt{.evidence = {cases}};
    try {
        const Node node = Node::parse(text);
        if (node.at("cases") != cases_text(cases)) return std::nullopt;
        EvidenceReader::read(node, attempt);
    } catch (const std::exception&) {
        return std::nullopt;
    }
    for (const CaseRun& run : attempt.evidence.runs) {
        if (run.case_index >= cases.size()) return std::nullopt;
    }
    return attempt;
}

}  // namespace cugrade
