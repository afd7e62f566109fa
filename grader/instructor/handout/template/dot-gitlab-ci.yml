# Checks each push. The result is advice: your instructor's grading is final.

.check:
  # It has conda, from which set-up takes nvcc.
  image: condaforge/miniforge3
  interruptible: true
  timeout: 30m
  cache:
    key:
      prefix: $CI_JOB_NAME
      files: [.cugrade-kit/source.tar.gz]
    paths:
      - .cugrade-kit/.deps/
    when: always
  script:
    - bash .cugrade-kit/scripts/unpack
    - export PATH="$PWD/.cugrade-kit/.deps/tools/bin:$PATH"
    - build/cugrade check $CHECK_OPTIONS --fresh --format junit > build/junit.xml || true
    # For the log and the exit status. The verdicts are remembered from the line above.
    - build/cugrade check $CHECK_OPTIONS
  # Status 2 means that cugrade could not judge, which is no failure of the student's. It shows as a warning.
  allow_failure:
    exit_codes: 2
  artifacts:
    when: always
    reports:
      junit: build/junit.xml

simulator:
  extends: .check
  variables:
    CHECK_OPTIONS: --backend sim

# Off until the variable CUGRADE_GPU_RUNNER holds a runner's tag. Whoever can push here can edit this file, and so run
# any command on that runner.
gpu:
  extends: .check
  rules:
    - if: $CUGRADE_GPU_RUNNER
  tags: [$CUGRADE_GPU_RUNNER]
  variables:
    CHECK_OPTIONS: --backend auto
    NVIDIA_VISIBLE_DEVICES: all
    NVIDIA_DRIVER_CAPABILITIES: compute,utility
