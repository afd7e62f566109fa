#!/usr/bin/env bash
# skip_test.sh PROGRAM: what a suite reports when a test skips itself. PROGRAM is built from samples.cpp.
samples=$1
# shellcheck source=tests/setup/support.sh
source "$(dirname "$0")/../setup/support.sh"

prepare() { :; }

test_a_suite_without_a_skip_passes() { run 0 "$samples" --test-case=passes; }

test_a_skipped_test_is_counted_as_neither_passed_nor_failed() {
    run 77 "$samples" "--test-case=passes,skips,skips a part"
    has "$output" "skipped: no device*skipped: no second device*1 passed | 0 failed | 6 skipped"
    lacks "$output" ERROR
}

test_a_skip_hides_no_failure() {
    local cases
    for cases in "fails,skips" "fails and then skips" "skips a part and then throws" "skips one subcase*"; do
        run 1 "$samples" "--test-case=$cases"
        has "$output" "on purpose*1 failed"
    done
}

run_tests
