format: 1
title: Vector addition

arguments:
  - {name: a, type: float, role: input, shape: [n]}
  - {name: b, type: float, role: input, shape: [n]}
  - {name: c, type: float, role: output, shape: [n], tolerance: {absolute: 1e-6, relative: 1e-6}}
  - {name: n, type: int}

correctness:
  points: 4
  cases:
    - {n: [1024, 4096]}
boundaries:
  points: 3
  cases:
    - {n: [1, 31, 33, 130, 255, 257, 1023, 1025, 3079]}
    - {n: {random: [5000, 9000]}}
    - {n: 270001}  # more than a fixed grid of 1024 x 256 reaches
efficiency:
  points: 1
  case: {n: 65536}
  limits_at: timing
  limits:
    - measure: active_lanes
      at_least: 20
      hint: threads run in warps of 32, and a warp never spans two blocks. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
    - measure: sector_overhead
      at_most: 5  # leaves room for four neighbouring elements a thread
      hint: memory is fastest when neighbouring threads touch neighbouring elements.
timing:
  points: 2
  case: {n: 2^25 + 3}
  max_ratio: 1.5
  bytes: 12 * n

finding_hints:
  data-race: two threads arrived at the same element. What tells a thread in one block from its twin in the next?
  no-kernel: the additions belong in the kernel. solve only has to launch it.
  too-slow: very small blocks leave most of a GPU idle, and so does a very small grid.

hints:
  - threadIdx.x starts again at 0 in every block. How many threads are in all the blocks before this one?
  - Integer division rounds down, so n / threads is a block short unless it comes out even. Once you round up, the last
    block has threads with no element.
  - The index is blockIdx.x * blockDim.x plus the thread's place in its block. Launch (n + threads - 1) / threads blocks
    of 256, and add only where the index is below n.
