# An instructor's ordinary accidents, through `cugrade grade`. Each *_test.sh defines functions called scenario_*, and
# ends with run_scenarios. Usage: bash NAME_test.sh CUGRADE [SCENARIO...]
# shellcheck shell=bash disable=SC2034
set -u
cugrade=$(realpath "$1")
chosen=("${@:2}")
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
course=$(realpath "$here/../..")
right=$course/solutions/02-vector-add/kernel.cu                  # 8 of 8
overruns=$course/tests/cases/vector-add/no-bounds-check.cu       # 4 of 8
stub=$course/exercises/02-vector-add/.stub.cu
export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null

fail() { echo "$*" && cat log out/grades.csv 2>/dev/null; exit 1; }

# assign EXERCISES starts the policy, and policy LINE... adds to it.
assign() { printf 'format: 1\nexercises: [%s]\ntiming: {counted: false}\n' "$1" >policy.yaml; }
policy() { printf '%s\n' "$@" >>policy.yaml; }
late_penalty() { policy 'deadline: 2026-10-02 23:59 UTC' 'late: {penalty: 10%, grace: 15 minutes}'; }

hand_in() { mkdir -p "in/$(dirname "$2")" && cp "$1" "in/$2"; }

# canvas_export COLUMNS POINTS [CELLS...], with the cells of s1, s2 and so on.
canvas_export() {
    local number=0 cells
    printf 'Student,ID,SIS User ID,SIS Login ID,Section,%s\n    Points Possible,,,,,%s\n' "$1" "$2"
    for cells in "${@:3}"; do
        number=$((number + 1))
        echo "\"S$number, Student\",400$number,,s$number,A,$cells"
    done
} >gradebook.csv

override() {
    [[ -e overrides.csv ]] || { echo student,exercise,override,value,reason >overrides.csv && policy 'overrides: overrides.csv'; }
    echo "$1" >>overrides.csv
}

# Adds the first override of that kind which the last run printed.
override_as_told() {
    local row
    row=$(grep -o "\`[^\`]*,$1,[^\`]*,REASON\`" log | head -1 | tr -d '`')
    [[ $row ]] || fail "No override $1 was suggested."
    override "$row"
}

# commit FOLDER FILE TIME
commit() {
    [[ -d $1/.git ]] || git init -q -b main "$1"
    cp "$2" "$1/kernel.cu" && git -C "$1" add . &&
        GIT_AUTHOR_DATE=$3 GIT_COMMITTER_DATE=$3 git -C "$1" -c user.name=s -c user.email=s@example.edu commit -qm work
}

# grade STATUS [SUBMISSIONS]
grade() {
    "$cugrade" grade "${2:-in}" --course "$course" --policy policy.yaml --out out --backend sim --jobs 1 >log 2>&1
    local status=$?
    ((status == $1)) || fail "grade ended with status $status, not $1."
}

# expect_total STUDENT TOTAL, which is empty if it is held back.
expect_total() {
    local total
    total=$(awk -F, -v who="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "total") column = i }
        $1 == who { print "=" $column }' out/grades.csv)
    [[ $total == "=$2" ]] || fail "The total of $1 is '${total#=}', not '$2'."
}

expect_told() { grep -qF -- "$1" log || fail "The run did not say: $1"; }

# expect_upload "NUMBER=MARK ...", for all the rows of the Canvas upload.
expect_upload() {
    local rows
    rows=$(sed -n 's/.*,\(400[0-9]\),.*,\(.*\)/\1=\2/p' out/upload/canvas.csv | xargs)
    [[ $rows == "$1" ]] || fail "The upload has '$rows', not '$1'."
}

run_scenarios() {
    local name folder passed=0 failed=0
    ((${#chosen[@]} > 0)) || mapfile -t chosen < <(compgen -A function scenario_)
    for name in "${chosen[@]}"; do
        folder=$(mktemp -d)
        if (cd "$folder" && mkdir in && assign vector-add && "$name"); then
            passed=$((passed + 1))
        else
            failed=$((failed + 1))
            echo "FAILED: $name"
        fi
        rm -rf "$folder"
    done
    echo "$passed passed, $failed failed"
    ((passed > 0 && failed == 0))
}
