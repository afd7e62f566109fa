# The output folder, and the machine that grades.
# shellcheck shell=bash source=tests/scenarios/common.sh
source "$(dirname "$0")/common.sh"

seed_in() { sed -n 's/.*"seed": \([0-9]*\).*/\1/p' "$1/results/s1.json"; }

scenario_folder_that_existed() {
    mkdir -m 775 out
    hand_in "$right" s1/kernel.cu
    grade 0
    [[ $(stat -c %a out) == 700 ]] || fail "The folder's mode is $(stat -c %a out)."
}

scenario_folder_that_others_share() {
    mkdir -m 1777 out
    hand_in "$right" s1/kernel.cu
    grade 2
    expect_told 'is shared with other users'
    [[ $(stat -c %a out) == 1777 ]] || fail "The folder was closed."
}

scenario_secret_seed() {
    hand_in "$overruns" s1/kernel.cu
    grade 0
    cp -r out first
    grade 0
    [[ $(seed_in out) == "$(seed_in first)" ]] || fail "The seed has changed."
    ! grep -q "$(seed_in out)" out/feedback/s1.html || fail "The student is shown the seed."
    rm -r out
    grade 0
    [[ $(seed_in out) != "$(seed_in first)" ]] || fail "Two folders have one seed."
}

scenario_speeds() {
    local alias estimate
    printf 'format: 1\nseed: 1\nexercises: {vector-add: {hidden: {boundaries: [{n: 7717}]}}}\n' >policy.yaml
    hand_in "$right" s1/kernel.cu
    hand_in "$overruns" s2/kernel.cu
    grade 0
    alias=$(sed -n 's/.*id="alias">\([^<]*\).*/\1/p' out/feedback/s1.html)
    grep -q "<td>1</td><td>$alias</td>" out/speeds-to-post.html || fail "The alias '$alias' is not in the first place."
    ! grep -qwE 's1|s2|7717' out/speeds-to-post.html || fail "The page to post gives something away."
    grep -q '1.0 times the reference' out/feedback/s1.html || fail "The student is shown no estimate."
    # Neither the seed nor a hidden case goes into an estimate.
    estimate=$("$cugrade" check vector-add --course "$course" --file "$right" --backend sim --seed 5 --format json |
        grep -A3 '"estimate": {')
    [[ $estimate == "$(grep -A3 '"estimate": {' out/results/s1.json)" ]] || fail "check estimates: $estimate"
    cp -r out first
    grade 0
    diff -r --exclude=history.json first out || fail "A regrade has changed the folder."
}

scenario_emptied_seed() {
    hand_in "$stub" s1/kernel.cu
    grade 0
    : >out/cugrade-data/seed.yaml
    grade 2
    expect_told 'seed.yaml is damaged'
    [[ ! -s out/cugrade-data/seed.yaml ]] || fail "The seed was replaced."
}

scenario_deleted_history() {
    policy 'keep_higher: true' 'roster: roster.csv'
    printf 'id\ns1\ns2\ns3\n' >roster.csv
    hand_in "$right" s1/kernel.cu
    hand_in "$right" s2/kernel.cu
    grade 0
    rm -r out/history.json in/s1
    hand_in "$overruns" s2/kernel.cu
    grade 2
    expect_total s1 ''
    expect_total s2 4
    expect_total s3 0
}

scenario_documents_of_an_earlier_download() {
    policy 'manual: {write-up: 2}'
    mkdir in/s1 in/s2
    echo first >in/s1/report.pdf
    echo second >in/s2/report.pdf
    grade 2
    rm -r in/s1 in/s2/report.pdf
    hand_in "$stub" s2/kernel.cu
    sed -i 's/,mark,,/,mark,1,/' out/marking-sheet.csv
    grade 2
    expect_total s1 ''
    expect_total s2 ''
    [[ $(cd out && sed 1d marking-sheet.csv | cut -d, -f8 | xargs cat | xargs) == 'first second' ]] ||
        fail "The sheet does not lead to both reports."
}

scenario_second_assignment() {
    hand_in "$right" s1/vector-add.cu
    grade 0
    assign matrix-add
    grade 2
    expect_told 'holds the marks of another assignment'
    expect_total s1 8
}

scenario_ulimit_of_the_grading_shell() {
    mkdir in/s1
    { cat "$right" && echo "// $PWD"; } >in/s1/kernel.cu
    (ulimit -f 1000 && grade 2) || exit
    [[ ! -e out/grades.csv ]] || expect_total s1 ''
    grade 0
    expect_total s1 8
}

# format-1.tar.gz is a small class, and the folder that release 472204c wrote for it in two runs. In the second, s2
# handed in a worse file under keep_higher, and overrides gave s3 a mark and settled the two files of s4.
scenario_folder_of_format_1() {
    tar xzf "$here/format-1.tar.gz"
    cp -r out before
    course=$PWD/course
    # The gradebook as it is after that folder's upload.
    cp out/upload/canvas.csv gradebook.csv
    grade 0 class
    cmp before/grades.csv out/grades.csv || fail "The marks have changed."
    cmp before/regrades.csv out/regrades.csv || fail "The list of regrades has changed."
    cp class/s1/add.cu class/s3/add.cu
    sed -i 's/s1,2026-10-01/s1,2026-10-03/' roster.csv
    grade 2 class
    expect_told 'Their work for add has changed'
    expect_upload '4001=70 4002=100 4004=90 4005=0'
}

scenario_deleted_seed() {
    hand_in "$overruns" s1/kernel.cu
    grade 0
    cp -r out first
    rm -r out/cugrade-data
    grade 0
    [[ $(seed_in out) == "$(seed_in first)" ]] || fail "The seed has changed."
    rm -r out/cugrade-data/seed.yaml out/results
    grade 2
    expect_told 'seed.yaml is missing'
}

run_scenarios
