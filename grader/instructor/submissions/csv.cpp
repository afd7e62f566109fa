#include "grader/instructor/submissions/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "grader/instructor/submissions/unicode.hpp"
#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace cugrade {
namespace {

constexpr uint64_t kMaxTableBytes = uint64_t{16} << 20;
constexpr size_t kMaxCells = 1'000'000;

// UTF-8 with "\n" line ends. Fills in what it learns of the dialect.
std::string decode_table(std::string_view bytes, Csv& csv) {
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0"))
        throw Error(csv.name + " is a workbook, not a CSV file. Save it as \"CSV UTF-8\".");
    CsvDialect& dialect = csv.dialect;
    auto [text, encoding] = decode(bytes);
    if (encoding == "ISO-8859-1" || text.find('\0') != std::string::npos)
        throw Error(csv.name + " is not text in UTF-8, UTF-16 or Windows-1252. Save it as \"CSV UTF-8\".");
    dialect.encoding = encoding;
    dialect.byte_order_mark = text.starts_with(kByteOrderMark);
    while (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    if (text.ends_with('\x1a')) text.pop_back();  // The end of a file, to DOS.
    if (contains(text, "\r")) dialect.line_end = contains(text, "\n") ? "\r\n" : "\r";
    return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

// Takes a quoted cell, up to its closing quote, off the text.
std::optional<std::string> take_quoted(std::string_view& text) {
    std::string cell;
    for (text.remove_prefix(1);; text.remove_prefix(1)) {
        const size_t quote = text.find('"');
        if (quote == std::string_view::npos) return std::nullopt;
        cell += text.substr(0, quote);
        text.remove_prefix(quote + 1);
        if (!text.starts_with('"')) return cell;
        cell += '"';
    }
}

struct SplitTable {
    std::vector<CsvRow> rows;
    std::string fault;  // What follows the file's name in an Error.
};

SplitTable split_table(std::string_view text, char separator, size_t line) {
    SplitTable table;
    const std::string ends = {separator, '\n'};
    for (size_t cells = 0; !text.empty();) {
        CsvRow row{.line = line};
        for (bool more = true; more;) {
            if (cells + row.cells.size() == kMaxCells) {
                return {.fault = " has more than " + count_of(kMaxCells, "cell") +
                                 ", the limit for a table. Remove rows or columns that are not needed."};
            }
            std::string cell;
            if (const size_t start = text.find_first_not_of(' '); start < text.size() && text[start] == '"') {
                text.remove_prefix(start);
                const std::optional<std::string> quoted = take_quoted(text);
                if (!quoted)
                    return {table.rows, fmt::format(":{}: a cell starts with a quote (\") that is never closed", line)};
                cell = *quoted;
                line += std::ranges::count(cell, '\n');
            }
            const size_t end = std::min(text.find_first_of(ends), text.size());
            row.cells.push_back(cell.append(text.substr(0, end)));
            more = end < text.size() && text[end] == separator;
            text.remove_prefix(std::min(end + 1, text.size()));
        }
        ++line;
        const bool is_markdown_fence = row.cells.size() == 1 && row.cells[0].starts_with("```");
        if (is_markdown_fence || trim(join(row.cells, "")).empty()) continue;
        cells += row.cells.size();
        table.rows.push_back(std::move(row));
    }
    return table;
}

// The right separator splits the most rows, and the most alike: names and numbers hold commas, but a header does not.
char guess_separator(std::string_view text) {
    constexpr size_t kSampleBytes = 512 << 10;
    const auto regularity = [&](char separator) {
        std::map<size_t, size_t> rows_by_width;
        std::pair<size_t, size_t> score;
        for (const CsvRow& row : split_table(text.substr(0, kSampleBytes), separator, 1).rows) {
            if (row.cells.size() > 1)
                score = {score.first + 1, std::max(score.second, ++rows_by_width[row.cells.size()])};
        }
        return score;
    };
    const char best = std::ranges::max({'\t', ';', ',', '|'}, {}, regularity);
    return regularity(best).first > 0 ? best : ',';
}

bool has_decimal_commas(const Csv& csv) {
    for (const CsvRow& row : csv.rows) {
        for (const std::string& cell : row.cells) {
            const size_t mark = cell.find_first_of(".,");
            if (mark != std::string::npos && cell.size() - mark <= 3 && cell_number(cell, {})) return cell[mark] == ',';
        }
    }
    return csv.dialect.separator == ';';
}

std::string quoted_cell(const std::string& cell) {
    // Any separator, since whoever reads the file has to guess which it has.
    if (cell.find_first_of(",;\t|\"\r\n") == std::string::npos) return cell;
    return '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace

std::string CsvRow::cell(std::optional<size_t> column) const {
    if (!column || *column >= cells.size()) return "";
    constexpr std::string_view kZeroWidthSpace = "\xe2\x80\x8b";
    return std::string(trim(replace_all(with_plain_spaces(cells[*column]), kZeroWidthSpace, "")));
}

std::optional<size_t> CsvRow::column(const std::vector<std::string_view>& names) const {
    std::vector<std::string> keys;
    for (const std::string& title : cells) keys.push_back(bare_letters(title));
    for (const std::string_view name : names) {
        if (const auto found = std::ranges::find(keys, bare_letters(name)); found != keys.end())
            return found - keys.begin();
    }
    return std::nullopt;
}

std::string Csv::place(const CsvRow& row) const { return fmt::format("{}:{}", name, row.line); }

void Csv::check_width(const CsvRow& row, const CsvRow& header) const {
    for (size_t column = header.cells.size(); column < row.cells.size(); ++column) {
        if (row.cell(column).empty()) continue;
        throw Error(
            fmt::format("{}: this row has more cells than the header's {}. Put quotes around a cell that holds a `{}`.",
                        place(row), header.cells.size(), dialect.separator));
    }
}

std::optional<size_t> Csv::header(const std::vector<std::string_view>& names) const {
    for (size_t index = 0; index < rows.size(); ++index) {
        if (rows[index].column(names)) return index;
    }
    return std::nullopt;
}

Csv read_csv(const fs::path& file) { return parse_csv(read_file(file, kMaxTableBytes), printable(file.string())); }

Csv parse_csv(std::string_view bytes, const std::string& name) {
    Csv csv{.name = name};
    std::string text = decode_table(bytes, csv);
    CsvDialect& dialect = csv.dialect;
    dialect.names_separator = text.starts_with("sep=") && text.find('\n') == 5;
    dialect.separator = dialect.names_separator ? text[4] : guess_separator(text);
    if (dialect.names_separator) text.erase(0, 6);
    SplitTable table = split_table(text, dialect.separator, dialect.names_separator ? 2 : 1);
    if (!table.fault.empty()) throw Error(name + table.fault);
    csv.rows = std::move(table.rows);
    dialect.decimal_comma = has_decimal_commas(csv);
    return csv;
}

std::string csv_bytes(const Csv& csv) {
    const CsvDialect& dialect = csv.dialect;
    std::string text = dialect.names_separator ? fmt::format("sep={}{}", dialect.separator, dialect.line_end) : "";
    for (const CsvRow& row : csv.rows) {
        std::vector<std::string> cells;
        for (const std::string& cell : row.cells) cells.push_back(quoted_cell(cell));
        text += join(cells, {&dialect.separator, 1}) + dialect.line_end;
    }
    const std::string marked = std::string(kByteOrderMark) + text;
    const std::string& wanted = dialect.byte_order_mark ? marked : text;
    if (dialect.encoding == "UTF-8") return wanted;
    return recode(wanted, "UTF-8", dialect.encoding.c_str()).value_or(marked);
}

std::string text_cell(std::string_view text) {
    const auto is_formula = [](std::string_view rest) {
        const size_t start = rest.find_first_not_of(" \"");
        return start != std::string_view::npos && contains("=+-@", rest.substr(start, 1));
    };
    std::string cell = is_formula(trim(text)) || text.find_first_of("\t\r") == 0 ? "'" : "";
    // A spreadsheet that expects another separator does not see the quotes, and starts a cell in the midst of this one.
    for (size_t place = 0; place < text.size(); ++place) {
        cell += text[place];
        if (contains(",;\t\n", text.substr(place, 1)) && is_formula(text.substr(place + 1))) cell += '\'';
    }
    return cell;
}

std::optional<double> cell_number(std::string_view cell, const CsvDialect& dialect) {
    constexpr std::string_view kMinusSign = "\xe2\x88\x92";
    std::string text = replace_all(trim(cell), kMinusSign, "-");
    if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
    if (const size_t mark = text.find_first_of(".,"); mark != std::string::npos) {
        const size_t first_digit = text.find_first_of("0123456789");
        const bool may_group_thousands = text.size() - mark == 4 && first_digit < mark && text[first_digit] != '0';
        if (may_group_thousands && (text[mark] == ',') != dialect.decimal_comma) return std::nullopt;
        text[mark] = '.';
    }
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string number_cell(double number, const CsvDialect& dialect) {
    std::string text = fmt::format("{:.2f}", number);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    if (text == "-0") return "0";
    return dialect.decimal_comma ? replace_all(text, ".", ",") : text;
}

}  // namespace cugrade
