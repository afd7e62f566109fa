# When the work was handed in, and what the platform says about it.
# shellcheck shell=bash source=tests/scenarios/common.sh
source "$(dirname "$0")/common.sh"

# moodle_worksheet STATUS TIME, and that student's right answer.
moodle_worksheet() {
    hand_in "$right" 'Student One_11_assignsubmission_file/kernel.cu'
    echo 'Identifier,"Full name",Status,Grade,"Maximum grade","Last modified (submission)","Feedback comments"' >sheet.csv
    echo "\"Participant 11\",\"Student One\",\"$1\",,8.00,\"$2\"," >>sheet.csv
}

scenario_canvas_says_late() {
    late_penalty
    canvas_export 'Lab 1 (5)' 100 '' ''
    policy 'title: Lab 1' 'roster: gradebook.csv' 'gradebook: gradebook.csv'
    hand_in "$right" s1student_LATE_4001_77881_vector-add.cu
    hand_in "$right" s2student_4002_77882_vector-add.cu
    grade 2
    expect_upload 4002=100
    override 's1,,time,2026-10-04 09:00,As Canvas shows it'
    grade 0
    expect_upload '4001=80 4002=100'
}

scenario_date_with_no_time() {
    late_penalty
    hand_in "$right" s1/kernel.cu
    hand_in "$right" s2/kernel.cu
    printf 'id,submitted at\ns1,2026-10-03\ns2,2026-10-02\n' >roster.csv
    policy 'roster: roster.csv'
    grade 2
    expect_total s1 ''
    expect_total s2 8
    expect_told 'no time of day'
}

scenario_moodle_extension() {
    late_penalty
    moodle_worksheet 'Submitted for grading -  - Extension granted until: Friday, 9 October 2026, 11:59 PM' \
        'Tuesday, 6 October 2026, 10:00 AM'
    policy 'gradebook: sheet.csv'
    grade 0
    expect_total Student_One_11 8
}

scenario_new_download_with_the_old_worksheet() {
    late_penalty
    moodle_worksheet 'Submitted for grading' 'Thursday, 1 October 2026, 10:00 AM'
    policy 'gradebook: sheet.csv'
    cp "$overruns" in/*/kernel.cu
    grade 0
    cp "$right" in/*/kernel.cu
    grade 2
    expect_told 'its time of submission has not'
    moodle_worksheet 'Submitted for grading - 10 hours late' 'Saturday, 3 October 2026, 10:00 AM'
    grade 0
    expect_total Student_One_11 7.2
}

scenario_moodle_draft() {
    moodle_worksheet 'Draft (not submitted)' 'Thursday, 1 October 2026, 10:00 AM'
    policy 'roster: sheet.csv' 'gradebook: sheet.csv'
    grade 2
    ! grep -q Participant out/upload/moodle.csv || fail "A draft was uploaded."
    override_as_told confirm
    grade 0
    expect_total Student_One_11 8
}

scenario_late_commits_in_an_inner_clone() {
    local student
    late_penalty
    for student in s1 s2; do commit "in/$student/lab1" "$stub" 2026-09-20T10:00Z; done
    commit in/s1/lab1 "$right" 2026-10-20T10:00Z
    commit in/s2/lab1 "$right" 2026-10-03T10:00Z
    grade 2
    expect_total s1 0
    expect_total s2 ''
    override_as_told file
    grade 0
    expect_total s2 7.2
}

scenario_corrected_time_with_keep_higher() {
    late_penalty
    hand_in "$right" s1/kernel.cu
    policy 'roster: roster.csv' 'keep_higher: true'
    printf 'id,submitted at\ns1,2026-10-02 10:00\n' >roster.csv
    grade 0
    printf 'id,submitted at\ns1,2026-10-05 10:00\n' >roster.csv
    grade 0
    expect_total s1 5.6
}

scenario_commit_with_one_date_set_back() {
    late_penalty
    commit in/s1 "$overruns" 2026-10-01T10:00Z
    cp "$right" in/s1/kernel.cu
    GIT_AUTHOR_DATE=2026-10-03T10:00Z GIT_COMMITTER_DATE=2026-10-02T10:00Z \
        git -C in/s1 -c user.name=s -c user.email=s@example.edu commit -qam work
    grade 2
    expect_told 'may have been set back'
    override 's1,,time,2026-10-03 10:00,When it was written'
    grade 0
    expect_total s1 7.2
}

scenario_folder_added_to_an_upload_that_was_on_time() {
    local student
    late_penalty
    for student in s1_4001 s2_4002; do hand_in "$right" "$student/vector-add.cu"; done
    hand_in "$stub" s1_4001_77881_vector-add.cu
    hand_in "$right" s2_4002_77882_vector-add.cu
    grade 2
    expect_total s1_4001 ''
    expect_total s2_4002 8
}

run_scenarios
