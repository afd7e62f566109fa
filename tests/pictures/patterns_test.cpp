// Each pattern, and beside it the outputs that only look like it.
#include <doctest/doctest.h>

#include <cmath>

#include "tests/pictures/fake_replay.hpp"

namespace cugrade {
namespace {

FakeReplay<> line_of(uint64_t elements) { return {{elements}, {256}}; }
FakeReplay<> matrix_of(uint64_t rows, uint64_t columns) { return {{rows, columns}, {16, 16}}; }

TEST_CASE("a right output has no pattern, and nor has one that is simply wrong") {
    CHECK(line_of(1000).pattern() == "");
    CHECK(line_of(1000).spoil(from(0)).pattern() == "");
    CHECK(line_of(1000).skip(from(0)).pattern() == "");
    CHECK(matrix_of(33, 31).spoil([](uint64_t index) { return index % 3 == 0; }).pattern() == "");
    CHECK(line_of(1).spoil(from(0)).pattern() == "");
}

TEST_CASE("transposed") {
    const auto written_by_columns = [](uint64_t index) { return index % 20 * 35 + index / 20; };
    const auto read_by_columns = [](uint64_t index) { return index % 35 * 20 + index / 35; };
    CHECK(matrix_of(20, 35).move(written_by_columns).pattern() == "Transposed");
    CHECK(matrix_of(20, 35).move(read_by_columns).pattern() == "Transposed");
    CHECK(matrix_of(20, 35).move(written_by_columns).spoil(only(401)).pattern() == "");
    CHECK(matrix_of(20, 35).move(written_by_columns).skip(only(699)).pattern() == "");
    CHECK(matrix_of(20, 35).move([](uint64_t index) { return 699 - index; }).pattern() == "");
    // Two values that change places could be anything.
    CHECK(matrix_of(2, 2).move([](uint64_t index) { return index % 2 * 2 + index / 2; }).pattern() == "");

    FakeReplay flat = line_of(700).move(written_by_columns);
    CHECK(flat.pattern() == "");
    flat.sizes = {20, 35};
    CHECK(flat.pattern() == "Transposed");
}

TEST_CASE("transposed within tiles") {
    const auto turned = [](uint64_t index) {
        const uint64_t row = index / 48;
        const uint64_t column = index % 48;
        return (row / 16 * 16 + column % 16) * 48 + column / 16 * 16 + row % 16;
    };
    CHECK(matrix_of(32, 48).move(turned).sentence() ==
          "Transposed in tiles: within each 16 × 16, rows and columns are swapped.");
    CHECK(matrix_of(32, 48).move(turned).spoil(only(1000)).pattern() == "");
}

TEST_CASE("shifted by one") {
    const auto by = [](int64_t distance) { return [distance](uint64_t index) { return index - distance; }; };
    CHECK(line_of(100).move(by(1)).sentence().ends_with("each one place too late."));
    CHECK(line_of(100).move(by(-1)).sentence().ends_with("each one place too early."));
    CHECK(line_of(100).move(by(1)).skip(only(0)).pattern() == "Shifted by one");
    CHECK(matrix_of(9, 20).move(by(-1)).sentence().ends_with("each one column too far left."));
    CHECK(matrix_of(9, 20).move(by(20)).sentence().ends_with("each one row too far down."));
    CHECK(FakeReplay<>({5, 4, 6}, {2, 2, 2}).move(by(24)).sentence().ends_with("each one plane too far."));

    CHECK(line_of(100).move(by(2)).pattern() == "");
    CHECK(matrix_of(9, 20).move(by(21)).pattern() == "");
    CHECK(line_of(100).move(by(1)).spoil(only(50)).pattern() == "");
    CHECK(line_of(100).move([](uint64_t index) { return index < 50 ? index : index - 1; }).pattern() == "");
    CHECK(line_of(3).move(by(1)).pattern() == "");

    FakeReplay steps = line_of(100);
    for (uint64_t index = 0; index < 100; ++index) steps.expected[index] = index < 50 ? 1 : 2;
    CHECK(steps.move(by(1)).pattern() == "");
}

TEST_CASE("only the first block") {
    FakeReplay fake = line_of(1000).skip(from(256));
    CHECK(fake.sentence() == "Only the first block wrote anything, though the launch has 4 blocks.");
    fake.launch.grid = {1, 1, 1};
    CHECK(fake.sentence() == "Only the first block: the launch has no other, and it reaches 256 elements.");
    fake.launch.grid = {4, 1, 1};
    std::fill_n(fake.writers.begin(), 256, kSeveralWriters);
    CHECK(fake.pattern() == "Only the first block's part is written");
    CHECK(line_of(1000).spoil(from(256)).pattern() == "Only the first block is right");
    CHECK(matrix_of(40, 40).skip([](uint64_t index) { return index / 40 >= 16 || index % 40 >= 16; }).pattern() ==
          "Only the first block wrote anything, though the launch has 9 blocks.");

    CHECK(line_of(1000).skip(from(512)).pattern() == "");
    CHECK(line_of(1000).skip(from(100)).pattern() == "");
    CHECK(line_of(1000).skip(from(256)).spoil(only(3)).pattern() == "");
    CHECK(line_of(1000).spoil([](uint64_t index) { return index >= 256 && index / 256 != 2; }).pattern() == "");
    CHECK(line_of(1000).spoil(from(256)).skip(from(512)).pattern() == "");
    CHECK(line_of(1000).skip([](uint64_t index) { return index / 256 != 1; }).pattern() == "");
}

TEST_CASE("only the last, partial block") {
    CHECK(line_of(1000).skip(from(768)).sentence() ==
          "Only the last, partial block is missing: the 3 whole blocks are right, and 1,000 elements in blocks of 256 "
          "leave 232 over.");
    CHECK(line_of(1000).spoil(from(768)).pattern() == "Only the last, partial block is wrong");
    CHECK(matrix_of(40, 32).skip(from(1024)).sentence().ends_with("40 rows in blocks of 16 leave 8 over."));
    CHECK(matrix_of(32, 40)
              .skip([](uint64_t index) { return index % 40 >= 32; })
              .sentence()
              .ends_with("40 columns in blocks of 16 leave 8 over."));

    CHECK(line_of(1024).skip(from(768)).pattern() == "");
    CHECK(line_of(1000).skip(from(767)).pattern() == "");
    CHECK(line_of(1000).skip(from(999)).pattern() == "");
    CHECK(line_of(1000).skip(from(768)).spoil(only(300)).pattern() == "");
    // One block and a bit fits a grid of one block as well as a grid that is rounded down.
    CHECK(line_of(300).skip(from(256)).pattern() == "");
}

TEST_CASE("one element over is a lost block only if that block was never launched") {
    FakeReplay fake = line_of(1025).skip(from(1024));
    CHECK(fake.pattern() == "");
    fake.launch.grid = {4, 1, 1};
    CHECK(fake.pattern() == "Only the last, partial block is missing");
}

TEST_CASE("only the border") {
    const auto is_edge = [](uint64_t index) { return index < 12 || index >= 108 || (index + 1) % 12 < 2; };
    CHECK(matrix_of(10, 12).spoil(is_edge).pattern() == "Only the border");
    CHECK(matrix_of(10, 12).spoil(is_edge).spoil(only(50)).pattern() == "");
    CHECK(matrix_of(10, 12).spoil(from(108)).pattern() == "");
}

TEST_CASE("rounding only, in real numbers") {
    FakeReplay fake = line_of(100);
    for (float& value : fake.actual) value = std::nextafter(value, 2.0F);
    CHECK(fake.pattern() == "Rounding only");
    CHECK(FakeReplay(fake).spoil(only(5), 0.01).pattern() == "");
    CHECK(FakeReplay(fake).spoil(only(5), NAN).pattern() == "");
    CHECK(FakeReplay(fake).skip(only(5)).pattern() == "");

    FakeReplay sums = line_of(100);
    for (uint64_t index = 0; index < 100; ++index)
        sums.expected[index] = sums.actual[index] = 1e6F + static_cast<float>(index * index);
    CHECK(sums.spoil(from(40), -1).pattern() == "");
}

TEST_CASE("rounding only, in pixels") {
    const auto image = [] { return FakeReplay<uint8_t>({20, 30}, {16, 16}); };
    const auto is_odd = [](uint64_t index) { return index % 2 == 1; };
    CHECK(image().spoil(is_odd, 1).sentence() == "Rounding only: each wrong value is exactly 1 too high.");
    CHECK(image().spoil(is_odd, -1).sentence().ends_with("too low."));
    CHECK(image().spoil(is_odd, 1).spoil(only(1), 1).pattern() == "");
    CHECK(image().spoil(from(0), 1).pattern() == "");
    CHECK(image().spoil(only(77), 1).pattern() == "");

    FakeReplay counts = image().spoil(is_odd, -1);
    counts.writers.assign(counts.size(), kSeveralWriters);
    CHECK(counts.pattern() == "");
}

}  // namespace
}  // namespace cugrade
