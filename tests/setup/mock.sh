#!/usr/bin/env bash
# Plays each program that set-up talks to, by the name that started it. The files in $MACHINE/absent name the headers
# that are missing and hold the packages that bring them; those in $MACHINE/facts describe the rest.

fact() { [[ -e $MACHINE/facts/$1 ]]; }
add_program() { mkdir -p "$1" && ln -sf "$MACHINE/mock" "$1/$2"; }

install() {
    local package file
    for package in "$@"; do
        for file in "$MACHINE"/absent/*; do
            [[ -e $file && " $(<"$file") " == *" $package "* ]] && rm "$file"
        done
        case $package in
            micromamba) add_program "$MACHINE/bin" micromamba ;;
            cmake) add_program "${prefix:-$MACHINE}/bin" cmake ;;
            gxx*) mkdir -p "$prefix/lib/gcc/target/14" && echo "-rpath $prefix/lib" >"$prefix/lib/gcc/target/14/specs" ;;
            inja=*) mkdir -p "$prefix/include/inja" && echo >"$prefix/include/inja/inja.hpp" ;;
            cuda-version=*) echo "${package#*=}" >"$MACHINE/facts/cuda" ;;
            cuda-nvcc) add_program "$prefix/bin" nvcc ;;
        esac
    done
    return 0
}

apt_get() {
    case " $* " in
        *" indextargets "*) fact no-lists || echo "Created-By: Packages" ;;
        *" --print-uris "*)
            fact no-lists && return 100
            [[ $* != *micromamba* ]] || fact apt-has-micromamba || return 100
            printf '%s\n' "'file:/a.deb' a.deb 2000000 MD5Sum:0" "'file:/b.deb' b.deb 1500000 MD5Sum:0"
            ;;
        *" update "*) echo "apt-get update" >>"$MACHINE/log" && rm -f "$MACHINE/facts/no-lists" ;;
        *" install "*)
            echo "apt-get $*" >>"$MACHINE/log"
            fact apt-fails && echo "E: Failed to fetch" && return 100
            install "$@"
            ;;
    esac
}

conda_client() {
    if [[ $* == *--dry-run* ]]; then
        if [[ $1 == conda ]]; then echo "     Total:       283.4 MB"; else echo "  Total download: 283MB"; fi
        return 0
    fi
    echo "$*" >>"$MACHINE/log"
    prefix=$5
    mkdir -p "$prefix/conda-meta" && echo >"$prefix/conda-meta/history"
    install "$@"
    ! fact conda-fails || { echo "No space left on device" && return 1; }
}

case ${0##*/} in
    g++)
        header=static
        [[ $(cat) =~ __has_include\(\<([^/>]*) ]] && header=${BASH_REMATCH[1]}
        [[ ! -e $MACHINE/absent/$header ]]
        ;;
    id) if fact root; then echo 0; else echo 1000; fi ;;
    sudo)
        [[ $1 == -n ]] && { ! fact sudo-wants-password; exit; }
        echo sudo >>"$MACHINE/log"
        "$@"
        ;;
    apt-get) apt_get "$@" ;;
    micromamba | mamba | conda) conda_client "${0##*/}" "$@" ;;
    cmake) echo "cmake version 3.22.1" ;;
    nvcc) echo "Cuda compilation tools, release $(cat "$MACHINE/facts/cuda" 2>/dev/null || echo 13.0), V0" ;;
    nvidia-smi) cat "$MACHINE/facts/driver" ;;
esac
