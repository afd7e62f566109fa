format: 1
title: Prefix sum

arguments:
  - name: in
    type: float
    role: input
    shape: [n]
    # Whole numbers add exactly in any order. The fractions in short cases expose a sum that is kept in an int.
    values: {min: -3, max: 5, whole: true, nonzero: true, abs_sum_at_most: 2^24, fractions_up_to: 64}
  - {name: out, type: float, role: output, shape: [n], tolerance: {absolute: 1e-3}}
  - {name: n, type: int}

correctness:
  points: 4
  cases:
    - {n: [1024, 4096]}
boundaries:
  points: 3
  cases:
    - {n: [1, 2, 31, 33, 255, 257, 513, 1023, 1025, 3079]}
    - {n: {random: [4100, 7000]}}
    - {n: 1060001}  # blocks of up to 1024 need a third level
efficiency:
  points: 1
  case: {n: 32768}
  limits_at: timing
  limits:
    - measure: global_load_bytes
      at_most: 80 * n  # the three steps load about 12 * n; 78 * n if each block of 1,024 sums the totals before it
      hint: the same values are fetched over and over. Do a block's rounds in shared memory, and sum the totals once.
    - measure: active_lanes
      at_least: 4  # the top of a tree leaves most lanes idle
      hint: nearly all the adding is done by threads that work alone. In one round, a whole block can add at once.
    - measure: blocks
      at_least: 4
      hint: a block need not wait for the one before it. What it lacks can be added afterwards.
timing:
  points: 2
  case: {n: 2^25 + 3}
  max_ratio: 2.5
  bytes: 8 * n

finding_hints:
  data-race: one thread writes a value that another thread reads, and either may come first. What makes threads wait,
    within a block and between blocks?
  barrier-divergence: every thread of the block must reach the same __syncthreads, also those with nothing to add.
  uninitialized-read: shared memory and fresh device memory both start as garbage. Which cell did no thread write?
  leak: each allocation needs a free of its own, on every path out of the function.
  too-slow: is there a step that one thread or one block does alone, or a launch for every block?

hints:
  - Get one block right first. In each round a thread adds the value `distance` places to its left, and the distance
    doubles.
  - In a round, all threads read into a variable, wait, write, and wait again. Once each block is scanned, block b lacks
    the scanned total of block b - 1, and block 0 lacks nothing.
  - Scanning the totals is the same problem, only smaller. If there is more than one block, call solve(totals, totals,
    blocks), and then launch add_offsets.
