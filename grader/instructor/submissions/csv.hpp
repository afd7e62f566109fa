// CSV as spreadsheets save it, and written back in the same way.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/files.hpp"

namespace cugrade {

struct CsvDialect {
    std::string encoding = "UTF-8";  // As iconv names it.
    bool byte_order_mark = false;
    char separator = ',';
    bool names_separator = false;  // In Excel's first line, "sep=;".
    std::string line_end = "\n";
    bool decimal_comma = false;  // As its numbers show, or else as a semicolon suggests.
};

struct CsvRow {
    std::vector<std::string> cells;  // In UTF-8, with their blanks, and "\n" for a line end.
    size_t line = 0;                 // Where it starts, from 1.

    // Without the blanks around it. Empty beyond the row's end, or for no column.
    std::string cell(std::optional<size_t> column) const;
    // For a header: the column of the first of these names that is there, whatever its case, blanks and punctuation.
    std::optional<size_t> column(const std::vector<std::string_view>& names) const;
};

struct Csv {
    std::vector<CsvRow> rows;  // The header too, but no blank row.
    CsvDialect dialect;
    std::string name;  // Of the file, for messages.

    std::string place(const CsvRow& row) const;                       // "roster.csv:7"
    void check_width(const CsvRow& row, const CsvRow& header) const;  // Throws, as an unquoted 7,5 is not a 7.
    // The index of the first row with one of these columns. A title may stand above it.
    std::optional<size_t> header(const std::vector<std::string_view>& names) const;
};

// A workbook, another binary file, an oversized table and a quote that never closes are Errors.
Csv read_csv(const fs::path& file);
Csv parse_csv(std::string_view bytes, const std::string& name);

// The file's bytes. Text that the dialect's encoding cannot hold makes it UTF-8 with a byte-order mark.
std::string csv_bytes(const Csv& csv);

// Puts an apostrophe before what a spreadsheet would take for a formula. For users' text, not for numbers.
std::string text_cell(std::string_view text);

// 7.5 or 7,5, with or without a sign. Nothing for other text, or for "1,000", unless commas are known to be decimal.
std::optional<double> cell_number(std::string_view cell, const CsvDialect& dialect);
// Rounded to hundredths, without trailing zeros.
std::string number_cell(double number, const CsvDialect& dialect);

}  // namespace cugrade
