format: 1
title: Sum by reduction

arguments:
  - name: in
    type: float
    role: input
    shape: [n]
    # Whole numbers add exactly in any order. The fractions in short cases expose a sum that is kept in an int.
    values: {min: -3, max: 5, whole: true, nonzero: true, abs_sum_at_most: 2^24, fractions_up_to: 64}
  - {name: out, type: float, role: output, shape: [1], starts_at: 0, tolerance: {absolute: 1e-3}}
  - {name: n, type: int}

correctness:
  points: 4
  cases:
    - {n: [1024, 4096]}
boundaries:
  points: 3
  cases:
    - {n: [1, 2, 31, 33, 255, 257, 513, 1023, 1025, 3079]}
    - {n: {random: [5000, 9000]}}
    - {n: 1060001}  # even blocks of 1024 leave more partial sums than a block has threads
efficiency:
  points: 1
  case: {n: 65536}
  limits_at: timing
  limits:
    - measure: contended_atomics
      at_most: n / 4
      hint: atomics on one address take turns. How much could a block add up before it takes its turn?
    - measure: active_lanes
      at_least: 4  # the top of a tree leaves most lanes idle
      hint: nearly all the adding is done by threads that work alone. Many pairs can be added at the same time.
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
    - measure: sector_overhead
      at_most: 5  # leaves room for four neighbouring elements a thread
      hint: neighbouring threads should read neighbouring elements.
timing:
  points: 2
  case: {n: 2^25 + 3}
  max_ratio: 2.5
  bytes: 4 * n

finding_hints:
  compile-error: if it is about a shared array, its size must be a constant, which blockDim and arguments are not.
  data-race: += is a read and then a write, and another thread can come between the two. Should it wait, or take turns?
  barrier-divergence: every thread of the block must reach the same __syncthreads, also those with nothing to add.
  uninitialized-read: the tree adds every cell of the array. What is in the cells of threads that have no element?
  input-modified: the caller still needs the input. Do the folding in memory of your own.
  too-slow: count your atomics. Each thread can also add up several elements before the tree begins.

hints:
  - Solve it for one block first. After each step half as many cells matter, and at the end only cell 0 does.
  - A thread with no element stores 0 and carries on. The barrier belongs inside the loop, but outside the if.
  - For half = threads / 2, threads / 4 and so on down to 1, threads below half add partial[t + half] to partial[t], and
    then all of them wait. Thread 0 finishes with one atomicAdd.
