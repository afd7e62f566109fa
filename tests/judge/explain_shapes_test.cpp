// Explanations that depend on a buffer's shape.
#include <doctest/doctest.h>

#include "grader/judge/explain.hpp"

namespace cugrade {
namespace {

std::string told_of_shape(const std::vector<uint64_t>& shape, Record record) {
    record.launches = {{{"fill", {1, 1, 1}, {16, 16, 1}, true}}, 1, 1, 256, 256};
    return explain({"the case", {{{"c", ElementType::Float, Role::Output}, 0, shape}}}, record).at(0).message;
}

TEST_CASE("an element of three dimensions comes with its place, and the launch with its reach along each axis") {
    CHECK(told_of_shape({2, 3, 5}, {.mismatches = {{"c", false, {1, 29, 29}, {}, "1", "2"}}}) ==
          "c[29] (at [1][2][4]) is 1, but should be 2.");
    CHECK(
        told_of_shape({2, 3, 5}, {.mismatches = {{.argument = "c", .unwritten = {15, 15, 29}}}}) ==
        "fill<<<1, dim3(16, 16)>>> spans 16 threads along x, 16 along y and 1 along z, and c has the shape [2][3][5]; "
        "c[15..29] was never written.");
}

TEST_CASE("spare threads are blamed only for an access just past the end") {
    const auto told = [](int64_t element) {
        const Finding access = {.kind = Kind::OutOfBounds, .launch = 0, .buffer = "c", .element = element};
        return told_of_shape({3, 11}, {.findings = {access}});
    };
    CHECK(told(33) == "\nfill<<<1, dim3(16, 16)>>> starts 256 threads for 33 elements.");
    CHECK(told(44) == "\nThe launch was fill<<<1, dim3(16, 16)>>>.");
}

}  // namespace
}  // namespace cugrade
