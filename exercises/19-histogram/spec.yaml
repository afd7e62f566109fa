format: 1
title: Histogram

arguments:
  - {name: in, type: int, role: input, shape: [n], values: {min: 0, max: num_bins - 1}}
  - {name: bins, type: int, role: output, shape: [num_bins], starts_at: 0}
  - {name: n, type: int}
  - {name: num_bins, type: int}

correctness:
  points: 4
  cases:
    - {n: 1024, num_bins: 32}
    - {n: 4096, num_bins: 64}
boundaries:
  points: 3
  cases:
    - {n: 1, num_bins: 1}
    - {n: 31, num_bins: 2}
    - {n: 33, num_bins: 100}  # more bins than elements
    - {n: 255, num_bins: 33}
    - {n: 257, num_bins: 1000}
    - {n: 1023, num_bins: 255}
    - {n: 1025, num_bins: 1}
    - {n: 3079, num_bins: 257}
    - {n: {random: [5000, 9000]}, num_bins: {random: [513, 1023]}}
    - {n: 12289, num_bins: 1024}  # enough elements that the last bin is not empty
    - {n: 270001, num_bins: 3}  # more than a fixed grid of 1024 x 256 reaches, or a 16-bit count holds
efficiency:
  points: 1
  case: {n: 65536, num_bins: 8}  # so few bins that even blocks of 32 gain from their own
  limits_at: timing
  limits:
    - measure: global_atomics
      at_most: 3 * n / 4
      always: true
      hint: the whole grid queues for the same few addresses. Could a block count many more elements among
        itself before it adds its counts to the bins?
    - measure: active_lanes
      at_least: 8
      hint: all the threads of a block can share the clearing, the counting and the merging.
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
    - measure: sector_overhead
      at_most: 5  # leaves room for four neighbouring elements a thread
      hint: in each round of the loop, neighbouring threads should read neighbouring elements.
timing:
  points: 2
  case: {n: 2^26 + 3, num_bins: 256}
  max_ratio: 3
  bytes: 4 * n

finding_hints:
  compile-error: if it is about the shared array, its size must be a constant. How large can num_bins be?
  data-race: two threads can reach one bin at the same moment. What keeps them from losing a count?
  uninitialized-read: shared memory starts as garbage. Is every bin cleared, also when there are more bins than threads?
  barrier-divergence: every thread of the block must reach the same __syncthreads, however many elements it has.
  too-slow: every block merges all of its bins. Does it count enough elements to make that worthwhile?

hints:
  - The kernel has three steps, clear, count and merge, and each must be finished before the next begins.
  - The first and last steps go over the bins, shared among the threads of one block. The middle one goes over the
    elements, shared among the whole grid.
  - Clear and merge in loops from threadIdx.x in steps of blockDim.x. Count with atomicAdd in a grid-stride loop, with a
    __syncthreads on either side. Merge with atomicAdd too, and launch at most about 1024 blocks.
