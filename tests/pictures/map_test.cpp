#include <doctest/doctest.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "tests/pictures/fake_replay.hpp"
#include "tests/support/run_cugrade.hpp"

namespace cugrade {
namespace {

std::string without_colour(std::string text) {
    for (size_t start = text.find('\x1b'); start != std::string::npos; start = text.find('\x1b'))
        text.erase(start, text.find('m', start) + 1 - start);
    return text;
}

TEST_CASE("a line shows all four marks, and each block") {
    FakeReplay fake = FakeReplay<>({40}, {16}).spoil(only(3)).skip(only(20));
    fake.outside = {-1, 40, 41, 42};
    CHECK(fake.picture() == R"(
  Map of out, with n = 40.
     !
      block 0          block 1          block 2
   0 │···x············│····░···········│········!!!
  · right (38)   x wrong (1)   ░ never written (1)
  ! written before the start (1, at -1)
  ! written past the end (3, from 40 to 42)   │ block border
)");
}

TEST_CASE("a matrix shows its tiles") {
    CHECK(FakeReplay<>({3, 6}, {2, 4}).spoil(only(7)).skip(only(17)).picture() == R"(
  Map of out, with n = 18.
    0         4
  0 · · · · │ · ·
  1 · x · · │ · ·
    ────────┼────
  2 · · · · │ · ░
  · right (16)   x wrong (1)   ░ never written (1)   │ block border
)");
}

TEST_CASE("planes lie side by side") {
    CHECK(FakeReplay<>({3, 2, 3}, {4, 4, 4}).spoil(only(10)).picture() == R"(
  Map of out, with n = 18.
    z 0    z 1    z 2
  0 · · ·  · · ·  · · ·
  1 · · ·  · x ·  · · ·
  · right (17)   x wrong (1)
)");
}

TEST_CASE("borders come from who wrote what, not from the launch") {
    FakeReplay striding = FakeReplay<>({32}, {8}).spoil(only(0));
    for (uint64_t index = 0; index < 32; ++index) striding.writers[index] = FakeReplay<>::id_of(index / 8 % 2);
    CHECK(contains(striding.picture(), "block 0  block 1  block 0  block 1\n"));

    FakeReplay flat = FakeReplay<>({6, 10}, {2, 4}).spoil(only(0));
    for (uint64_t index = 0; index < 60; ++index) flat.writers[index] = FakeReplay<>::id_of(index / 16);
    CHECK(!contains(flat.picture(), "│"));
    CHECK(contains(flat.picture(), "no borders"));

    CHECK(!contains(FakeReplay<>({100}, {256}).skip(from(50)).picture(), "│"));
}

TEST_CASE("a map fits the screen at any size, hides no fault, and reads the same without colour") {
    using Sides = std::vector<uint64_t>;
    const std::pair<Sides, Sides> shapes[] = {{{1}, {256}},
                                              {{64}, {1}},
                                              {{257}, {256}},
                                              {{1025}, {32}},
                                              {{4033}, {64}},
                                              {{70001}, {1024}},
                                              {{1, 1}, {16, 16}},
                                              {{1, 2053}, {16, 16}},
                                              {{2053, 3}, {16, 16}},
                                              {{65, 127}, {16, 16}},
                                              {{96, 64}, {8, 32}},
                                              {{200, 300}, {1, 1}},
                                              {{9, 76}, {16, 256}},
                                              {{1031, 2, 3}, {4, 4, 4}},
                                              {{2, 3, 1031}, {4, 4, 8}},
                                              {{15, 23, 47}, {4, 8, 8}}};
    for (const auto& [shape, tile] : shapes) {
        FakeReplay<> fake(shape, tile);
        fake.spoil(only(fake.size() * 2 / 3));
        for (int64_t beyond = 0; beyond < 5000; ++beyond) fake.outside.push_back(std::ssize(fake.actual) + beyond);
        const std::string picture = fake.picture();
        INFO(picture);
        const std::vector<std::string> lines = split(trim(picture), '\n');
        CHECK(lines.size() <= 15);
        for (const std::string& line : lines)
            CHECK(std::count_if(line.begin(), line.end(), [](char byte) { return (byte & 0xc0) != 0x80; }) <= 80);
        CHECK(std::count(picture.begin(), picture.end(), 'x') == 2);  // One is the legend's.
        CHECK(std::count(picture.begin(), picture.end(), '!') >= 2);
        CHECK(contains(fake.picture({.colour = true}), "\x1b[31m"));
        CHECK(without_colour(fake.picture({.colour = true})) == picture);
    }
}

TEST_CASE("a pixel's channels are one mark") {
    FakeReplay image = FakeReplay<uint8_t>({2, 5, 4}, {2, 8, 4}).spoil(only(27));
    CHECK(contains(image.picture(), "  0 · · · · ·\n  1 · x · · ·\n"));
    CHECK(FakeReplay<>({2, 5, 4}, {2, 8, 4}).map().layout.rank == 3);
}

TEST_CASE("padding is drawn only if it was written") {
    FakeReplay<uint8_t> image({2, 8}, {2, 8});
    const auto is_padding = [](uint64_t index) { return index % 8 >= 6; };
    image.skip(is_padding).expected = image.actual;
    image.sizes = {2, 6, 8};
    CHECK(contains(image.spoil(only(1)).picture(), "  0 · x · · · ·\n"));
    image.sizes = {2, 8};
    CHECK(image.map().layout.channels == 3);
    CHECK(contains(image.picture(), "  0 x ·\n"));
    image.spoil(only(15)).unwritten[15] = false;
    CHECK(contains(image.picture(), "  1 · · · · · · · x\n"));
    CHECK(contains(image.picture(), "From column 6 on is padding."));
}

TEST_CASE("a map says when the trace does not know the writers") {
    FakeReplay fake = FakeReplay<>({1000}, {256}).skip(from(768));
    Replay& replay = fake.replay();
    replay.trace.buffers[0].has_all_writers = false;
    const std::string picture = terminal_map(map_of(replay, 0), {});
    CHECK(contains(picture, "too large to trace"));
    CHECK(!contains(picture, "block"));
}

TEST_CASE("there is no map of a right output, or of one that was not compared") {
    FakeReplay<> fake({100}, {32});
    CHECK(!damaged_buffer(fake.replay()));
    Replay& replay = fake.spoil(only(1)).replay();
    CHECK(damaged_buffer(replay));
    replay.record.images[0].actual = replay.record.images[0].expected = "";
    CHECK(!damaged_buffer(replay));
}

}  // namespace
}  // namespace cugrade
