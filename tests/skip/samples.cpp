// Test cases for skip_test.sh to run. Some of them fail on purpose.
#include <doctest/doctest.h>

#include <stdexcept>

#include "tests/support/skip.hpp"

namespace cugrade {
namespace {

TEST_CASE("passes") { CHECK(kSuiteSkipped == 77); }

TEST_CASE("fails") { FAIL("on purpose"); }

TEST_CASE("skips") { skip_test("no device"); }

TEST_CASE("skips a part") { skip_part("no second device"); }

TEST_CASE("fails and then skips") {
    FAIL_CHECK("on purpose");
    skip_test("no device");
}

TEST_CASE("skips a part and then throws") {
    skip_part("no second device");
    throw std::runtime_error("on purpose");
}

TEST_CASE("skips one subcase and fails another") {
    SUBCASE("first") { FAIL_CHECK("on purpose"); }
    SUBCASE("second") { skip_test("no device"); }
}

}  // namespace
}  // namespace cugrade
