#!/usr/bin/env bash
# Writes the PTX files in this folder again. It needs nvcc, but no GPU.
# Each file starts with the checksums of its sources, by which a test knows that it is up to date.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for source in counters/counters.cu device/maths.cu; do
    nvcc -std=c++17 -w -arch=compute_75 --ptx -MMD -MF "$scratch/rule" "$source" -o "$scratch/code"
    {
        grep -oE "(^| )${source%/*}/[^ ]+" "$scratch/rule" | sort -u | xargs sha256sum | sed 's|^|// source |'
        cat "$scratch/code"
    } >"stored/$(basename "$source" .cu).ptx"
done
