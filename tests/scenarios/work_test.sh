# Whose work it is, and which file.
# shellcheck shell=bash source=tests/scenarios/common.sh
source "$(dirname "$0")/common.sh"

scenario_clean_class_needs_no_decision() {
    late_penalty
    canvas_export 'Lab 1 (5)' 100 '' '' '' ''
    policy 'title: Lab 1' 'roster: gradebook.csv' 'gradebook: gradebook.csv'
    hand_in "$right" s1student_4001_77881_vector-add.cu
    hand_in "$overruns" s2student_4002_77882_vector-add-1.cu
    hand_in "$stub" s3student_4003_77883_kernel.cu
    grade 0
    expect_upload '4001=100 4002=50 4003=0 4004=0'
}

scenario_two_files() {
    hand_in "$right" s1/vector-add.cu
    hand_in "$overruns" s1/vector-add-1.cu
    hand_in "$right" s2/vector-add.cu
    hand_in "$course/tests/cases/vector-add/ok-float4-with-tail.cu" s2/vector-add-1.cu
    grade 2
    expect_total s1 ''
    expect_total s2 8
    override_as_told file
    grade 0
    expect_total s1 8
}

scenario_stub_with_a_name_comment() {
    assign grid-stride
    mkdir in/s1 in/s2
    { echo '// Name: s1' && cat "$course/exercises/07-grid-stride/.stub.cu"; } | tee in/s2/kernel.cu >in/s1/kernel.cu
    hand_in "$course/solutions/07-grid-stride/kernel.cu" s2/mine.cu
    grade 0
    expect_total s1 0
    expect_total s2 8
}

scenario_name_of_a_sibling_exercise() {
    assign tiled-matmul
    hand_in "$course/solutions/15-tiled-matmul/kernel.cu" s1/matmul.cu
    grade 2
    expect_total s1 ''
    override_as_told file
    grade 0
    expect_total s1 8
}

scenario_header_in_a_build_folder() {
    mkdir -p in/s1/build
    echo '#define UNUSED 1' >in/s1/build/config.h
    { echo '#include "build/config.h"' && cat "$right"; } >in/s1/kernel.cu
    grade 0
    expect_total s1 8
}

scenario_work_on_another_branch() {
    commit source "$stub" 2026-09-20T10:00Z
    git -C source checkout -qb lab1
    commit source "$right" 2026-10-01T10:00Z
    git -C source checkout -q main
    git clone -q source in/s1
    git clone -q source in/s2
    grade 2
    expect_told 'Another branch has work'
    override_as_told file
    override s2,,confirm,,Only\ main\ counts
    grade 0
    expect_total s1 8
    expect_total s2 0
}

scenario_placeholder_in_the_group_column() {
    local group number=0
    echo id,group >roster.csv
    policy 'roster: roster.csv'
    for group in NA – TBD 0; do
        number=$((number + 1))
        hand_in "$right" "a$number/kernel.cu"
        printf '%s,%s\n' "a$number" "$group" "b$number" "$group" >>roster.csv
    done
    grade 2
    for number in 1 2 3; do expect_total "b$number" 0; done
    expect_total a4 8
    expect_total b4 ''
    ! grep -q __global__ out/feedback/b?.html || fail "A student was shown another's code."
}

scenario_canvas_group_with_a_number() {
    hand_in "$right" team_1_4021_778812_kernel.cu
    hand_in "$overruns" team_2_4023_778813_kernel.cu
    printf 'canvas,name,group\n4021,One,Team_1\n4022,Two,Team_1\n4023,Three,Team_2\n' >roster.csv
    policy 'roster: roster.csv'
    grade 0
    expect_total team_1_4021 8
    expect_total two_4022 8
    expect_total team_2_4023 4
}

scenario_one_canvas_student_with_two_archives() {
    assign 'vector-add, matrix-add'
    cp "$right" vector-add.cu
    cp "$course/solutions/08-matrix-add/kernel.cu" matrix-add.cu
    tar czf in/s1student_4001_778812_part1.tar.gz vector-add.cu
    tar czf in/s1student_4001_778813_part2.tar.gz matrix-add.cu
    canvas_export 'Lab 1 (5)' 100 '' ''
    policy 'roster: gradebook.csv'
    grade 0
    expect_total s1student_4001 16
}

scenario_windows_1252_source() {
    mkdir in/s1
    { printf '// Gr\xf6\xdfe pr\xfcfen\n' && cat "$right"; } >in/s1/kernel.cu
    grade 0
    expect_total s1 8
    grep -q 'Größe prüfen' out/feedback/s1.html || fail "The comment is not shown as it was written."
}

run_scenarios
