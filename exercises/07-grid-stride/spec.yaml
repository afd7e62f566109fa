format: 1
title: The grid-stride loop

arguments:
  - {name: alpha, type: float, values: {min: 1.25, max: 2.75}}
  - {name: x, type: float, role: input, shape: [n]}
  - {name: y, type: float, role: inout, shape: [n], tolerance: {absolute: 1e-6, relative: 1e-6}}
  - {name: n, type: int}
  - {name: max_blocks, type: int}

correctness:
  points: 4
  cases:
    - {n: 4096, max_blocks: 2}
    - {n: 12288, max_blocks: 3}
boundaries:
  points: 3
  cases:
    - {n: [1, 31, 33], max_blocks: 2}
    - {n: [255, 257], max_blocks: 3}
    - {n: [1023, 1025], max_blocks: 4}
    # From here on, even blocks of 1024 cannot give each element a thread.
    - {n: 2049, max_blocks: 2}
    - {n: 3079, max_blocks: 3}
    - {n: 4098, max_blocks: 4}
    - {n: {random: [5000, 9000]}, max_blocks: {random: [2, 4]}}
    - {n: 12287, max_blocks: 2}
efficiency:
  points: 1
  case: {n: 32768, max_blocks: 4}
  limits_at: timing
  limits:
    - measure: active_lanes
      at_least: 20
      hint: threads run in warps of 32, and a warp never spans two blocks. How full are yours?
    - measure: blocks
      at_least: 2
      hint: one block keeps one multiprocessor busy. You are allowed more.
    - measure: sector_overhead
      at_most: 2.5
      hint: in each round of the loop, neighbouring threads should touch neighbouring elements.
timing:
  points: 2
  case: {n: 2^25 + 3, max_blocks: 8192}
  max_ratio: 1.5
  bytes: 12 * n

rules:
  - measure: blocks
    at_most: max_blocks
    cases: all
    says: Launch at most max_blocks blocks.
    hint: with the loop, a grid of any size covers the data. It need not grow with n.
  - measure: threads
    at_least: min(2, floor(n / 1024))
    cases: all
    deduction: 5  # the stub breaks only this rule, and must earn little
    says: Share the work among many threads.
    hint: one thread alone gets the right result, but then nothing runs in parallel. How many threads could you launch?

# Threads of one warp that all update every element still leave y right.
deductions: {data-race: 5}

finding_hints:
  data-race: two threads reached the same element. After one round, how many elements has the whole grid done?
  wrong-output: y is updated in place, so an element that is visited twice is as wrong as one that is skipped.
  too-slow: max_blocks is large in the timed case. Does your launch make use of that?

hints:
  - A thread's first element is the one that it would have had in vector-add. Which is the first that no thread starts
    on?
  - The stride is the number of threads in the whole grid, and gridDim.x is the number of blocks.
  - Start at the global index and step by gridDim.x * blockDim.x. Launch the smaller of max_blocks and n / threads
    rounded up.
