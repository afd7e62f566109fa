format: 1
title: Registers and local memory

arguments:
  # The range is narrow enough for equal values to meet in a window.
  - {name: in, type: int, role: input, shape: [n], values: {min: -300, max: 300}}
  - {name: out, type: int, role: output, shape: [n - 8]}
  - {name: n, type: int}

correctness:
  points: 3
  cases:
    - {n: [1024 + 8, 4096 + 8]}
boundaries:
  points: 2
  cases:
    - {n: [9, 10, 39, 41, 256, 263, 265, 1024, 1033, 3079]}
    - {n: {random: [5000, 9000]}}
efficiency:
  points: 3
  case: {n: 16384 + 8}
  limits_at: timing
  max_estimate_ratio: 5  # leaves room for counting ranks in place of sorting
  limits:
    - measure: local_bytes
      at_most: n / 64  # leaves room for a few threads that print
      always: true
      hint: an array stays in registers only if the compiler knows every index. Which of yours depends on the data, or
        on an argument? A printf uses local memory too.
    - measure: global_load_bytes
      at_most: 4 * 18 * n  # twice the window
      always: true
      hint: read each of the nine values once, and compare the copies.
    - measure: shared_load_bytes
      at_most: 4 * 18 * n
      always: true
      hint: shared memory is for what threads hand to each other. A thread's own nine values fit in its registers.
    - measure: active_lanes
      at_least: 12  # swaps behind an if may stay branches
      hint: threads run in warps of 32, and a warp never spans two blocks. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {n: 2^25 + 3}
  max_ratio: 2.5
  bytes: 8 * n

finding_hints:
  wrong-output: try your sort by hand on 9 8 7 6 5 4 3 2 1, and on a window with equal values.
  uninitialized-read: an array in a kernel starts as garbage. Are all nine cells filled, and does every index stay
    below 9?
  data-race: the windows overlap, so each thread has to sort a copy of its own.
  input-modified: the windows overlap, so each thread has to sort a copy of its own.
  too-slow: with nothing in local memory, count the comparisons. A bubble sort of nine needs 36 at most.

hints:
  - Fill in the index and the launch first, and read what the check says. In window[place], what decides place?
  - You need a sort that visits the same pairs of cells whatever they hold. Putting one pair in order takes a min and a
    max, and no index that depends on the answer.
  - For last from 8 down to 1 and for j from 0 to last - 1, put the smaller of window[j] and
    window[j + 1] first. Unroll both loops.
