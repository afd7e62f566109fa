# Checks each push. The result is advice: your instructor's grading is final.
name: Check

on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: cugrade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  simulator:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      # What set-up downloads or builds.
      TOOLCHAIN: |
        .cugrade-kit/.deps
        .cugrade-kit/build
        .cugrade-kit/CMakeLists.txt
        .cugrade-kit/cmake
        .cugrade-kit/grader
        .cugrade-kit/harness
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: toolchain
        uses: actions/cache/restore@v5
        with:
          path: ${{ env.TOOLCHAIN }}
          key: cugrade-ubuntu-24.04-${{ hashFiles('.cugrade-kit/*.tar.gz', '.cugrade-kit/scripts/**') }}
      - name: Set up nvcc and cugrade
        run: CONDA_EXE="$CONDA/bin/conda" bash .cugrade-kit/scripts/unpack
      # Saved here, because a job that fails saves nothing at its end, and most pushes are unfinished work.
      - if: steps.toolchain.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ${{ env.TOOLCHAIN }}
          key: ${{ steps.toolchain.outputs.cache-primary-key }}
      - name: Check on the simulator
        run: PATH="$PWD/.cugrade-kit/.deps/tools/bin:$PATH" build/cugrade check --backend sim --format github

  # Off until the variable CUGRADE_GPU_RUNNER holds a runner's label. Whoever can push here can edit this file, and so
  # run any command on that runner.
  gpu:
    if: vars.CUGRADE_GPU_RUNNER != ''
    runs-on: ${{ vars.CUGRADE_GPU_RUNNER }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Set up cugrade
        run: bash .cugrade-kit/scripts/unpack
      - name: Check and time on the GPU
        run: |
          export PATH="$PWD/.cugrade-kit/.deps/tools/bin:$PATH"
          build/cugrade check --fresh --format github
