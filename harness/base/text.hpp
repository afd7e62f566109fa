// Small pieces of English, and of string handling.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cugrade {

std::string with_commas(int64_t number);                      // 1,000
std::string count_of(uint64_t count, std::string_view noun);  // 1 block, 3 blocks
std::string byte_size(uint64_t bytes);                        // 12 bytes, 48 KiB, 1.5 GiB

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string_view after(std::string_view text, std::string_view mark);   // The first `mark`; empty if there is none.
std::string_view before(std::string_view text, std::string_view mark);  // Everything, if there is none.
int leading_number(std::string_view text);                              // 0 if the text does not start with one.

// The choice with the fewest edits from `word`; empty if there are no choices.
std::string nearest(std::string_view word, const std::vector<std::string>& choices);

// Makes a student's text safe for a terminal and for JSON: control characters other than newline and tab, and bytes
// that are not UTF-8, become \xNN.
std::string printable(std::string_view text);

// A C++ symbol as its author wrote it, without scope or parameters: _ZZ4flipPfE4tile is "tile".
std::string source_name(const std::string& symbol);

}  // namespace cugrade
