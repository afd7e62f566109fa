#!/usr/bin/env bash
# What scripts/setup decides, on a pretended machine: none of the real installers is on its PATH.
# shellcheck source=tests/setup/support.sh
source "$(dirname "$0")/support.sh"

# An ordinary user's machine that has everything, apt included, but no sudo and no conda.
prepare() {
    local tool
    machine=$(dirname "$PWD")/machine
    mkdir -p "$machine"/{bin,absent,facts}
    touch "$machine/log"
    cp "$project/tests/setup/mock.sh" "$machine/mock"
    for tool in bash cat dirname env ln mkdir rm sort tail uname; do ln -s "$(type -P "$tool")" "$machine/bin"; done
    with g++ objcopy addr2line cmake nvcc id apt-get
    sed -i "s|/usr/local/cuda|/no/cuda|; s|/usr/lib/wsl|/no/wsl|" scripts/lib/*.sh
    setup=(env -i "PATH=$machine/bin" "HOME=$machine" "MACHINE=$machine" scripts/setup)
}

with() { for tool; do ln -sf "$machine/mock" "$machine/bin/$tool"; done; }
without() { rm "$machine/bin/$1"; }
without_header() { echo "${*:2}" >"$machine/absent/$1"; }
without_fmt() { without_header fmt libfmt-dev fmt=11; }
given() { echo "${2:-}" >"$machine/facts/$1"; }
with_version() { rm -f "$machine/bin/$1" && printf '#!/usr/bin/env bash\necho "%s"\n' "$2" >"$machine/bin/$1" && chmod +x "$machine/bin/$1"; }
commands() { cat "$machine/log"; }
on_terminal() { printf '%s\n' "$@" | SHELL=$BASH script --quiet --return --command "${setup[*]@Q}" /dev/null; }

test_a_complete_machine_is_left_alone() {
    given root
    with micromamba
    run 0 "${setup[@]}" tests
    same "$output$(commands)" ""
}

test_root_installs_only_what_is_missing_and_says_the_size() {
    given root
    without_fmt
    run 0 "${setup[@]}"
    has "$output" "needs: fmt.*4 MB: libfmt-dev"
    has "$(commands)" "update*install --yes --no-install-recommends --no-remove libfmt-dev"
    lacks "$(commands)" "yaml"
}

test_doctest_is_for_the_tests_only() {
    given root
    without_header doctest doctest-dev
    run 0 "${setup[@]}" product
    same "$(commands)" ""
    run 0 "${setup[@]}" tests
    has "$(commands)" doctest-dev
}

test_students_need_pugixml_but_no_library_of_the_instructors() {
    given root
    with micromamba
    without_header pugixml.hpp libpugixml-dev
    without_header archive.h libarchive-dev
    without_header date libhowardhinnant-date-dev
    without_header cmark-gfm.h libcmark-gfm-dev
    without_header inja
    run 0 "${setup[@]}" product
    has "$output" "needs: pugixml."
    run 0 "${setup[@]}" autograder
    has "$output" "needs: libarchive, date, cmark-gfm."
    lacks "$(commands)" micromamba
}

test_inja_comes_alone_from_conda_and_the_rest_still_from_apt() {
    given root
    with micromamba
    without_header inja
    without_fmt
    run 0 "${setup[@]}" instructor
    has "$(commands)" "libfmt-dev*create --yes --prefix $PWD/.deps/inja*--no-deps inja=3.5"
    same "$(ls .deps)" inja
    run 0 "${setup[@]}" instructor
    same "$output" ""
}

test_without_conda_inja_is_named_as_missing() {
    given root
    without_header inja
    run 2 "${setup[@]}" instructor
    has "$output" "Still missing: inja.*micromamba"
}

test_a_compiler_that_cannot_link_statically_is_missing() {
    given root
    without_header static libc6-dev
    run 0 "${setup[@]}"
    has "$(commands)" "g++ libc6-dev"
}

test_a_new_machine_gets_its_lists_before_the_size() {
    given root
    given no-lists
    without_fmt
    run 0 "${setup[@]}"
    has "$output" "refresh*4 MB"
}

test_sudo_without_a_password_is_used() {
    with sudo micromamba
    without_fmt
    run 0 "${setup[@]}"
    has "$(commands)" "sudo*libfmt-dev"
    lacks "$(commands)" micromamba
}

test_sudo_with_a_password_is_not_tried_without_a_terminal() {
    with sudo micromamba
    given sudo-wants-password
    without_fmt
    run 0 "${setup[@]}"
    same "$(commands)" "micromamba create --yes --prefix $PWD/.deps/tools -c conda-forge --override-channels fmt=11"
    has "$output" "283 MB"
}

test_a_terminal_is_asked_first() {
    with sudo
    given sudo-wants-password
    without_fmt
    run 2 on_terminal n
    has "$output" "4 MB*Install, as root?"
    same "$(commands)" ""
    run 0 on_terminal y
    has "$(commands)" "sudo*libfmt-dev"
}

test_declining_apt_leads_to_conda() {
    with sudo mamba
    without_fmt
    run 0 on_terminal n y
    has "$(commands)" "mamba create*fmt=11"
    lacks "$(commands)" apt-get
}

test_declining_conda_installs_nothing() {
    with micromamba
    without nvcc
    run 2 on_terminal '' no
    same "$(commands)" ""
}

test_a_failure_of_apt_is_shown_and_leads_to_conda() {
    given root
    given apt-fails
    with conda
    without_fmt
    run 0 "${setup[@]}"
    has "$output" "Failed to fetch*283.4 MB"
    has "$(commands)" "conda create*fmt=11"
}

test_a_later_need_is_added_to_the_same_folder() {
    with micromamba
    without_fmt
    without_header doctest doctest
    run 0 "${setup[@]}"
    run 0 "${setup[@]}" tests
    has "$(commands)" "create*fmt=11*install*.deps/tools*doctest"
}

test_an_old_cmake_is_replaced() {
    with micromamba
    with_version cmake "cmake version 3.9.6"
    run 0 "${setup[@]}"
    has "$(commands)" "cmake ninja"
}

test_nvcc_never_comes_from_apt_and_is_installed_once() {
    given root
    with micromamba
    with_version nvcc "Cuda compilation tools, release 11.8, V11.8.89"
    run 0 "${setup[@]}"
    has "$(commands)" ".deps/cuda*cuda-nvcc cuda-cudart-dev cuda-version=13.0"
    lacks "$(commands)" apt-get
    run 0 "${setup[@]}"
    same "$output" ""
}

test_the_driver_decides_the_toolkit() {
    with micromamba nvidia-smi
    without nvcc
    given driver 575.57.08
    run 0 "${setup[@]}"
    has "$output" cuda-version=12.9
    rm -r .deps
    given driver 580.65.06
    run 0 "${setup[@]}"
    has "$output" cuda-version=13.0
}

with_setting() { setup=("${setup[@]:0:2}" "$1" "${setup[@]:2}"); }

test_without_a_driver_the_user_is_asked_for_the_toolkit() {
    with micromamba
    without nvcc
    run 0 on_terminal 11.8 12.9 y
    has "$output" "no NVIDIA driver*Which version*Which version"
    has "$(commands)" cuda-version=12.9
}

test_a_variable_chooses_the_toolkit_and_replaces_an_earlier_one() {
    with micromamba
    without nvcc
    run 0 "${setup[@]}"
    has "$output" "CUGRADE_CUDA=12.9*cuda-version=13.0"
    with_setting CUGRADE_CUDA=12.9
    run 0 "${setup[@]}"
    has "$(commands)" "create*cuda-version=13.0*install*.deps/cuda*cuda-version=12.9"
    run 0 "${setup[@]}"
    same "$output" ""
}

test_a_chosen_toolkit_that_another_would_hide_is_refused() {
    with micromamba
    with_setting CUGRADE_CUDA=12.9
    run 2 "${setup[@]}"
    has "$output" "would use $machine/bin/nvcc"
    same "$(commands)" ""
}

test_a_choice_that_is_no_version_is_refused() {
    with_setting CUGRADE_CUDA=newest
    run 2 "${setup[@]}"
    has "$output" 'CUGRADE_CUDA is "newest"'
}

test_both_compilers_link_for_rhel_8() {
    with micromamba
    without nvcc
    without_header static binutils
    run 0 "${setup[@]}"
    has "$(commands)" ".deps/tools*sysroot_linux-*=2.28*.deps/cuda*sysroot_linux-*=2.28"
}

test_an_nvcc_named_by_a_variable_is_enough() {
    without nvcc
    mkdir -p "$machine/cuda/bin"
    ln -s "$machine/mock" "$machine/cuda/bin/nvcc"
    run 0 "${setup[@]:0:2}" "CUDA_HOME=$machine/cuda" "${setup[@]:2}"
    run 0 "${setup[@]:0:2}" "CUGRADE_NVCC=$machine/cuda" "${setup[@]:2}"
    run 2 "${setup[@]}"
}

test_micromamba_comes_from_apt_where_it_is_offered() {
    given root
    given apt-has-micromamba
    without nvcc
    run 0 "${setup[@]}"
    has "$(commands)" "apt-get*install*micromamba*micromamba create*cuda-nvcc"
}

test_half_an_installation_is_removed() {
    with micromamba
    given conda-fails
    without nvcc
    run 2 "${setup[@]}"
    has "$output" "No space left*micromamba' create -p ./.deps/cuda"
    lacks "$(ls .deps)" cuda
}

test_a_space_in_the_path_is_escaped_for_conda_s_compiler() {
    with micromamba
    without nvcc
    run 0 "${setup[@]}"
    same "$(<.deps/cuda/lib/gcc/target/14/specs)" "-rpath ${PWD// /\\ }/.deps/cuda/lib"
    same "$(ls .deps)" cuda
}

test_with_no_route_the_commands_are_printed() {
    without_fmt
    without nvcc
    run 2 "${setup[@]}"
    has "$output" "Still missing: fmt, nvcc 12 or later."
    has "$output" "sudo apt-get install --no-install-recommends libfmt-dev"
    has "$output" "    curl*-o ~/.local/bin/micromamba https*    chmod +x ~/.local/bin/micromamba*CUGRADE_NVCC"
    same "$(commands)" ""
}

test_an_unknown_goal_is_refused() {
    run 2 "${setup[@]}" everything
    has "$output" Usage
}

run_tests
