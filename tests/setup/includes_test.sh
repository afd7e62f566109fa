#!/usr/bin/env bash
# .ci/check-includes, on trees of a few files.
# shellcheck source=tests/setup/support.sh
source "$(dirname "$0")/support.sh"

# includes FILE HEADER
includes() { mkdir -p "${1%/*}" && echo "#include \"$2\"" >>"$1"; }
check() { run "$1" "$project/.ci/check-includes"; }

prepare() {
    includes grader/cli/main.cpp grader/report/text.hpp
    includes grader/report/text.hpp grader/judge/score.hpp
    includes grader/judge/score.cpp grader/judge/score.hpp
    includes grader/judge/score.hpp harness/sim/simulator.hpp
    includes harness/sim/simulator.hpp harness/sim/checkers/races.hpp
    includes harness/sim/checkers/races.hpp harness/base/text.hpp
}

test_folders_in_layers_pass() {
    check 0
    same "$output" ""
}

test_a_cycle_of_three_is_named_with_its_files() {
    includes grader/judge/rules.cpp grader/cli/options.hpp
    check 1
    has "$output" "grader/cli/main.cpp includes grader/report*grader/judge/rules.cpp includes grader/cli"
    lacks "$output" harness
}

test_a_subfolder_may_not_include_the_folder_that_includes_it() {
    includes harness/sim/checkers/races.cpp harness/sim/machine.hpp
    check 1
    has "$output" "races.cpp includes harness/sim"
}

test_a_folder_answers_for_its_subfolders() {
    includes harness/base/text/decode.cpp harness/sim/alu/half.hpp
    check 1
    has "$output" "decode.cpp includes harness/sim"
}

test_the_harness_may_not_include_the_grader() {
    rm grader/judge/score.hpp
    includes harness/base/text.cpp grader/report/text.hpp
    check 1
    has "$output" "harness/base/text.cpp includes a file of grader/"
}

run_tests
