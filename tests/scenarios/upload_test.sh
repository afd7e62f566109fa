# What reaches the gradebook.
# shellcheck shell=bash source=tests/scenarios/common.sh
source "$(dirname "$0")/common.sh"

canvas_class() {
    policy 'title: Lab 1' 'roster: gradebook.csv' 'gradebook: gradebook.csv'
    hand_in "$right" s1student_4001_77881_vector-add.cu
}

scenario_export_of_another_assignment() {
    canvas_export 'Lab 0 (4)' 100 90 55
    canvas_class
    grade 2
    expect_told 'no assignment is called'
    [[ ! -e out/upload ]] || fail "There is an upload."
}

scenario_export_with_other_columns() {
    canvas_export 'Quiz (4),Lab 1 (5)' 10,100 3,
    canvas_class
    grade 0
    expect_upload 4001=100
    ! grep -q Quiz out/upload/*.csv || fail "The upload has another assignment's column."
}

scenario_regrade_with_only_the_late_download() {
    canvas_export 'Lab 1 (5)' 100 '' ''
    canvas_class
    grade 0
    mkdir late
    cp "$overruns" late/s2student_LATE_4002_77882_vector-add.cu
    grade 2 late
    expect_upload 4002=50
    mv late in/
    grade 0
    expect_upload '4001=100 4002=50'
}

scenario_held_student_and_then_only_the_late_download() {
    canvas_export 'Lab 1 (5)' 100 '' ''
    canvas_class
    hand_in "$overruns" s1student_4001_77882_vector-add-1.cu
    grade 2
    mkdir late
    cp "$right" late/s2student_4002_77883_vector-add.cu
    grade 2 late
    expect_upload 4002=100
}

scenario_older_download() {
    canvas_export 'Lab 1 (5)' 100 ''
    canvas_class
    grade 0
    mkdir old
    cp "$overruns" old/s1student_4001_77001_vector-add.cu
    grade 2 old
    expect_upload ''
    grade 0
    expect_upload 4001=100
}

scenario_write_up() {
    canvas_export 'Lab 1 (5)' 50 ''
    canvas_class
    policy 'manual: {write-up: 2}'
    echo %PDF >in/s1student_4001_77882_report.pdf
    grade 2
    expect_upload ''
    grep -qx %PDF "out/$(sed -n 's/.*href="\([^"]*\.pdf\)".*/\1/p' out/index.html)" || fail "The report links no PDF."
    sed -i 's/,mark,,/,mark,1,No plot/' out/marking-sheet.csv
    grade 0
    expect_upload 4001=45
}

scenario_zero_in_the_gradebook() {
    canvas_export 'Lab 1 (5)' 100 0 0 0
    canvas_class
    hand_in "$right" s2student_LATE_4002_77882_vector-add.cu
    grade 2
    expect_upload '4002=100 4003=0'
    override_as_told confirm
    grade 0
    expect_upload '4001=100 4002=100 4003=0'
}

run_scenarios
