#include "harness/runtime/device/footprint.hpp"

#include <algorithm>
#include <bit>

namespace cugrade {

// The bits of a page's word that stand for the bytes from `first` up to `end` of the page.
uint64_t ByteSet::mask_of(uint64_t index, uint64_t first, uint64_t end) {
    const uint64_t low = std::max(first, index * kWordBits) - index * kWordBits;
    const uint64_t high = std::min(end - index * kWordBits, kWordBits);
    return ~uint64_t{0} >> (kWordBits - (high - low)) << low;
}

void ByteSet::add_in_page(uint64_t start, uint64_t first, uint64_t end) {
    const bool is_whole = end - first == kPageBytes;
    if (latest_ == nullptr || latest_start_ != start) {
        const auto [place, is_new] = pages_.try_emplace(start);
        if (is_new && !is_whole) place->second = std::make_unique<Bits>();
        latest_start_ = start;
        latest_ = &place->second;
    }
    Page& page = *latest_;
    if (!page) return;
    for (uint64_t index = first / kWordBits; index * kWordBits < end; ++index) {
        uint64_t& word = page->words[index];
        if (word == ~uint64_t{0}) continue;
        word |= mask_of(index, first, end);
        if (word == ~uint64_t{0}) ++page->full_words;
    }
    if (page->full_words == page->words.size()) page.reset();
}

void ByteSet::add(uint64_t address, uint64_t bytes) {
    while (bytes > 0) {
        const uint64_t first = address % kPageBytes;
        const uint64_t count = std::min(bytes, kPageBytes - first);
        add_in_page(address - first, first, first + count);
        address += count;
        bytes -= count;
    }
}

std::optional<uint64_t> ByteSet::first_in(uint64_t address, uint64_t bytes) const {
    if (bytes == 0) return std::nullopt;
    for (const uint64_t start : pages_in(address, bytes)) {
        const uint64_t first = std::max(address, start) - start;
        const uint64_t end = std::min(address + bytes - start, kPageBytes);
        const Page& page = pages_.at(start);
        for (uint64_t index = first / kWordBits; index * kWordBits < end; ++index) {
            if (const uint64_t found = word_of(page, index) & mask_of(index, first, end))
                return start + index * kWordBits + std::countr_zero(found);
        }
    }
    return std::nullopt;
}

std::optional<uint64_t> ByteSet::first_shared_with(const ByteSet& other) const {
    auto ours = pages_.begin();
    while (ours != pages_.end()) {
        const auto theirs = other.pages_.lower_bound(ours->first);
        if (theirs == other.pages_.end()) break;
        if (theirs->first != ours->first) {
            ours = pages_.lower_bound(theirs->first);
            continue;
        }
        for (uint64_t index = 0; index * kWordBits < kPageBytes; ++index) {
            if (const uint64_t both = word_of(ours->second, index) & word_of(theirs->second, index))
                return ours->first + index * kWordBits + std::countr_zero(both);
        }
        ++ours;
    }
    return std::nullopt;
}

std::vector<uint64_t> ByteSet::pages_in(uint64_t address, uint64_t bytes) const {
    std::vector<uint64_t> starts;
    for (auto page = pages_.lower_bound(address - address % kPageBytes);
         page != pages_.end() && page->first < address + bytes; ++page)
        starts.push_back(page->first);
    return starts;
}

void Footprint::add(Use use, uint64_t address, uint64_t bytes) {
    const auto known = std::ranges::find(touches, use, &Touch::use);
    (known != touches.end() ? *known : touches.emplace_back(Touch{use})).bytes->add(address, bytes);
}

}  // namespace cugrade
