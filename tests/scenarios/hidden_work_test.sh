# Work that was handed in, but is not simply the exercise's .cu file in the last upload.
# shellcheck shell=bash source=tests/scenarios/common.sh
source "$(dirname "$0")/common.sh"

expect_held() {
    local student
    for student in "$@"; do expect_total "$student" ''; done
}

# gradescope EXPORT NUMBER STUDENT DAY FILE
gradescope() {
    hand_in "$5" "$1/submission_$2/vector-add.cu"
    printf 'submission_%s:\n  :submitters:\n  - :email: %s\n  :created_at: 2026-10-%s 10:00:00 Z\n' "$2" "$3" "$4" \
        >>"in/$1/submission_metadata.yml"
}

# worksheet STATUS..., for participants 1, 2 and so on.
worksheet() {
    local number=0 status
    echo 'ID,Name,Status' >sheet.csv
    for status in "$@"; do
        number=$((number + 1))
        echo "Participant $number,S,$status" >>sheet.csv
    done
    policy 'roster: sheet.csv'
}

scenario_one_name_in_two_downloads() {
    hand_in "$overruns" first/S_1_assignsubmission_file/vector-add.cu
    hand_in "$right" late/S_1_assignsubmission_file/vector-add.cu
    grade 2
    expect_told 'late/S_1_assignsubmission_file/vector-add.cu earns 8'
    override_as_told file
    grade 0
    expect_total S_1 8
}

scenario_later_export() {
    local number=0 later
    late_penalty
    for later in "$right" "$stub" "$overruns"; do
        number=$((number + 1))
        gradescope first "1$number" "s$number" 01 "$right"
        gradescope second "2$number" "s$number" 05 "$later"
    done
    gradescope first 14 s4 01 "$stub"
    gradescope second 24 s4 05 "$right"
    grade 2
    expect_total s1 8
    expect_total s2 8
    expect_total s4 5.6
    override s3,vector-add,file,submission_13/vector-add.cu,Right
    grade 2
    expect_held s3
    override_as_told file
    grade 0
    expect_total s3 8
}

scenario_late_copy_from_a_partner() {
    late_penalty
    hand_in "$right" one_4001_7001_vector-add.cu
    hand_in "$right" two_LATE_4002_7002_vector-add.cu
    hand_in "$right" s3/vector-add.cu
    hand_in "$right" s4/vector-add.cu
    printf '%s\n' id,canvas,group,time ,4001,A, ,4002,A, 's3,,B,2026-10-01 10:00' 's4,,B,2026-10-05 10:00' >roster.csv
    policy 'roster: roster.csv'
    grade 0
    expect_total one_4001 8
    expect_total s3 8
}

scenario_earlier_attempt_is_compared_once() {
    hand_in "$right" Lab_s1_attempt_2026-10-01-10-00-00_vector-add.cu
    hand_in "$overruns" Lab_s1_attempt_2026-10-01-11-00-00_vector-add.cu
    grade 2
    [[ $(grep -o 'earns 8' log | wc -l) == 1 ]] || fail "The comparison is not told exactly once."
}

scenario_status_in_german() {
    hand_in "$right" S_1_assignsubmission_file/vector-add.cu
    hand_in "$right" S_3_assignsubmission_file/vector-add.cu
    worksheet 'Erneut geöffnet' 'Zur Bewertung abgegeben' 'Zur Bewertung abgegeben' 'Keine Abgabe'
    grade 2
    expect_held S_1 S_2
    expect_total S_3 8
    expect_total S_4 0
}

scenario_status_in_an_unknown_language() {
    local number
    for number in 1 2 3; do hand_in "$right" "S_${number}_assignsubmission_file/vector-add.cu"; done
    worksheet Inlämnad Inlämnad Inlämnad Saknas Saknas
    grade 0
    assign vector-add
    worksheet Inlämnad Inlämnad Återöppnad Inlämnad Saknas
    grade 2
    expect_held S_3 S_4
    expect_total S_1 8
    expect_total S_5 0
}

scenario_code_that_is_not_a_plain_cu_file() {
    hand_in "$right" bare/vector-add && hand_in "$stub" bare/kernel.cu
    hand_in "$right" saved/vector-add.cu.save && hand_in "$stub" saved/vector-add.cu
    hand_in "$right" final/vector-add-final.cpp && hand_in "$overruns" final/vector-add.cu
    mkdir in/{packed,rtf,padded,lfs,icloud,split}
    tar czf in/packed/vector-add.cu -C "$(dirname "$right")" kernel.cu
    { printf '%s\n' '{\rtf1\ansi' && cat "$right"; } >in/rtf/vector-add.cu
    { cat "$right" && head -c 200 /dev/zero; } >in/padded/vector-add.cu
    printf 'version https://git-lfs.github.com/spec/v1\nsize 300\n' >in/lfs/vector-add.cu
    printf 'bplist00' >in/icloud/.vector-add.cu.icloud
    head -8 "$right" >in/split/add.cu
    { echo '#include "add.cu"' && tail -n+9 "$right"; } >in/split/vector-add.cu
    grade 2
    expect_held bare saved final packed rtf padded lfs icloud split
}

scenario_code_beside_the_file_of_another_exercise() {
    local name
    assign 'vector-add, matrix-add'
    for name in kernel.cpp q2.cpp part2.txt; do
        hand_in "$right" "s-$name/vector-add.cu"
        hand_in "$course/solutions/08-matrix-add/kernel.cu" "s-$name/$name"
    done
    hand_in "$right" tidy/vector-add.cu
    hand_in "$overruns" tidy/vector-add.cu~
    hand_in "$(type -P true)" tidy/a.out
    echo 'I could not solve the second part.' >in/tidy/notes.txt
    grade 2
    expect_held s-kernel.cpp s-q2.cpp s-part2.txt
    expect_total tidy 8
}

scenario_code_in_a_document_beside_the_stub() {
    local student
    for student in markdown pdf notes; do hand_in "$course/exercises/02-vector-add/.stub.cu" "$student/vector-add.cu"; done
    hand_in "$right" markdown/answer.md
    echo %PDF >in/pdf/vector-add.pdf
    mkdir in/only-pdf
    echo %PDF >in/only-pdf/answer.pdf
    echo 'I did not start.' >in/notes/notes.md
    grade 2
    expect_held markdown pdf only-pdf
    expect_total notes 0
}

scenario_documents_of_any_kind() {
    local name names=(r.pages r.html r.heic r.pptx r.Rmd README report/build/r.pdf)
    policy 'manual: {write-up: 2}'
    hand_in "$right" s1/vector-add.cu
    mkdir -p in/s1/report/build
    for name in "${names[@]}" Makefile main.cpp r.aux; do echo text >"in/s1/$name"; done
    grade 2
    for name in "${names[@]}"; do
        grep -qF "${name##*/}" out/marking-sheet.csv || fail "The sheet does not list $name."
    done
    ! grep -E 'Makefile|main.cpp|r.aux' out/marking-sheet.csv || fail "The sheet lists what is no document."
    [[ -z $(find out -name r.html) ]] || fail "A student's page would open in the browser."
}

scenario_unfinished_download() {
    local name
    canvas_export 'Lab 1 (5)' 100 '' '' ''
    policy 'roster: gradebook.csv'
    hand_in "$right" s1student_4001_7001_vector-add.cu
    hand_in "$overruns" s2student_4002_7002_vector-add.cu
    for name in late.zip.crdownload late.zip.part; do
        echo PK >"in/$name"
        grade 2
        expect_told "$name was not fully downloaded"
        expect_total s1student_4001 8
        expect_held s2student_4002 s3student_4003
        rm "in/$name"
    done
    grade 0
}

scenario_work_removed_from_a_clone() {
    local student
    late_penalty
    for student in deleted reverted reset stashed idle; do commit "in/$student" "$stub" 2026-09-20T10:00Z; done
    for student in deleted reverted reset; do commit "in/$student" "$right" 2026-09-30T10:00Z; done
    git -C in/deleted rm -q kernel.cu
    GIT_AUTHOR_DATE=2026-10-01T10:00Z GIT_COMMITTER_DATE=2026-10-01T10:00Z \
        git -C in/deleted -c user.name=s -c user.email=s@example.edu commit -qm remove
    commit in/reverted "$stub" 2026-10-01T10:00Z
    git -C in/reset reset -q --hard HEAD~
    cp "$right" in/stashed/kernel.cu
    git -C in/stashed -c user.name=s -c user.email=s@example.edu stash -q
    commit in/worse "$right" 2026-09-30T10:00Z
    commit in/worse "$overruns" 2026-10-01T10:00Z
    grade 2
    expect_held deleted reverted reset stashed
    expect_total idle 0
    expect_total worse 4
    override_as_told file
    grade 2
    expect_total deleted 8
}

scenario_changed_files_in_a_clone_with_one_branch() {
    commit in/s1 "$right" 2026-10-01T10:00Z
    cp "$stub" in/s1/kernel.cu
    grade 2
    expect_told 'the last commit differs'
}

scenario_section_in_the_group_column() {
    printf '%s\n' id,group s{1,2,3}',Red' s{4,5,6}',Blue' >roster.csv
    policy 'roster: roster.csv'
    hand_in "$right" s1/vector-add.cu
    hand_in "$right" s4/vector-add.cu
    grade 0
    expect_total s5 8
    hand_in "$overruns" s2/vector-add.cu
    grade 2
    expect_total s4 8
    expect_held s3 s5 s6
    ! grep -q __global__ out/feedback/s[356].html || fail "A student was shown another's code."
    override 's5,,file,work of Blue,They are a group'
    grade 2
    expect_total s5 8
}

# sections GROUP=STUDENTS..., as in A=s1,s2.
sections() {
    local group student
    echo id,group >roster.csv
    for group in "$@"; do
        for student in $(tr , ' ' <<<"${group#*=}"); do echo "$student,${group%=*}" >>roster.csv; done
    done
    policy 'roster: roster.csv'
}

scenario_small_section_beside_a_large_one() {
    sections "A=$(echo a{1..9} | tr ' ' ,)" B=b1,b2,b3 C=c1,c2
    hand_in "$right" a1/vector-add.cu
    hand_in "$right" b1/vector-add.cu
    hand_in "$stub" b2/vector-add.cu
    hand_in "$right" c1/vector-add.cu
    grade 2
    for student in a1 b1 c1; do expect_total $student 8; done
    expect_held b2 b3 c2
    ! grep -qF 'a[i] + b[i]' out/feedback/{b2,b3,c2}.html || fail "A student was shown another's code."
}

scenario_group_with_the_name_of_a_section() {
    hand_in "$right" s1/vector-add.cu
    sections 'Section 2B=s1,s2,s3'
    grade 2
    expect_held s2 s3
    hand_in "$right" s2/vector-add.cu
    grade 2
    expect_total s2 8
    assign vector-add
    sections 'Section 2 team 1=s1,s2,s3'
    grade 0
    expect_total s3 8
}

# notebook PATH FILE..., with a cell that writes each file, as on Colab.
notebook() {
    local file
    echo '{"cells": [{"cell_type": "markdown", "source": "My void solve"}'
    for file in "${@:2}"; do
        printf '%s\n' ', {"cell_type": "code", "source": ["%%writefile vector-add.cu\n"'
        sed 's/[\\"]/\\&/g; s/.*/, "&\\n"/' "$file"
        echo ']}'
    done
    echo ']}'
} >"in/$1"

scenario_better_code_beside_the_work() {
    for student in saved notebook same broken; do hand_in "$overruns" "$student/vector-add.cu"; done
    hand_in "$right" saved/vector-add.cu.save
    hand_in "$right" same/vector-add.cu~
    notebook notebook/lab.ipynb "$overruns" "$right"
    notebook same/lab.ipynb "$stub" "$overruns"
    echo '{"cells": [7, {"source": [7, "void solve"]}, {"source": {}}' | tee in/broken/cut.ipynb >in/broken/odd.ipynb
    echo ']}' >>in/broken/odd.ipynb
    grade 2
    expect_held saved notebook
    expect_total same 4
    expect_total broken 4
    override_as_told file
    grade 2
    expect_total notebook 8
}

scenario_repository_beside_the_stub() {
    commit work "$right" 2026-10-01T10:00Z
    hand_in "$stub" bundle/kernel.cu
    git -C work bundle create -q ../in/bundle/lab.bundle main
    mkdir in/nested && cp -r work in/nested
    commit in/nested "$stub" 2026-10-01T10:00Z 2>/dev/null
    rm -r in/nested/work
    policy 'deadline: 2026-10-02 23:59 UTC'
    grade 2
    expect_held bundle nested
    expect_told 'a submodule'
}

scenario_work_in_an_included_cu_file() {
    hand_in "$right" s1/add.cu
    echo '#include "add.cu"' >in/s1/vector-add.cu
    grade 2
    expect_told 's1/add.cu earns 8'
    expect_told 'Join the files into one'
    override s1,vector-add,file,s1/add.cu,Included
    grade 0
    expect_total s1 8
}

run_scenarios
