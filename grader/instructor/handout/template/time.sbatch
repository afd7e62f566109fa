#!/bin/bash
# Times your kernels on the cluster's GPU. From this folder:
#
#     sbatch time.sbatch [EXERCISE...]
#
# The report goes to timing-JOB.txt. Add what your cluster asks for, as in `sbatch -p gpu -A course time.sbatch`, or
# --gres=gpu:h100:1 for one kind of GPU. Compute nodes may be offline, so run `make check` once beforehand, and have
# the same nvcc on PATH (`module load cuda`) when you submit.
#SBATCH --job-name=cugrade
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=2
#SBATCH --mem=12G
#SBATCH --time=15
#SBATCH --output=timing-%j.txt
set -eu
make --silent build
PATH=$PWD/.cugrade-kit/.deps/tools/bin:$PATH exec build/cugrade check --fresh "$@"
