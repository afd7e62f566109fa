format: 1
title: Tiled matrix multiplication

arguments:
  - {name: a, type: float, role: input, shape: [m, k]}
  - {name: b, type: float, role: input, shape: [k, n]}
  # Rounding grows with the length of the sum. A typical term, at 0.25, is still far above this.
  - {name: c, type: float, role: output, shape: [m, n], tolerance: {absolute: 1e-6 * k, relative: 1e-5}}
  - {name: m, type: int}
  - {name: k, type: int}
  - {name: n, type: int}

correctness:
  points: 4
  cases:
    - {m: 32, k: 64, n: 96}
    - {m: 96, k: 32, n: 64}
boundaries:
  points: 3
  cases:
    - {m: 1, k: 1, n: 1}
    - {m: 1, k: 33, n: 1}
    - {m: 1, k: 2, n: 33}
    - {m: 33, k: 2, n: 1}
    - {m: 5, k: 3, n: 7}
    - {m: 2, k: 131, n: 3}
    - {m: 3, k: 1, n: 1030}
    - {m: 1030, k: 2, n: 2}
    - {m: 17, k: 15, n: 19}
    - {m: 15, k: 32, n: 17}  # only m and n are ragged
    - {m: 32, k: 17, n: 16}  # only k is
    - {m: {random: [33, 39]}, k: {random: [41, 47]}, n: {random: [17, 31]}}
efficiency:
  points: 1
  case: {m: 32, k: 72, n: 160}  # two blocks, even with tiles of 128; the rules must hold for a ragged k too
  limits_at: timing
  limits:
    - measure: sector_overhead
      at_most: 3.5  # leaves room for a thread that stores a patch of c; rows on x measure 4 or more
      hint: when a tile is loaded, neighbouring threads should read neighbouring elements of one row.
    - measure: bank_conflict_ways
      at_most: 4
      hint: in one round of the inner loop, do the threads of a warp read along a tile's row or down its column?
    - measure: active_lanes
      at_least: 20
      hint: all the threads of a block should share the loading, and a block should fill its warps.
    - measure: blocks
      at_least: 2
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {m: 1539, k: 1000, n: 2080}
  max_ratio: 1.6
  flops: 2 * m * k * n

# Without tiles, the products' operands are 8 * m * k * n bytes of global loads.
rules:
  - measure: global_load_bytes
    at_most: 4 * m * k * n
    says: Load at most half as much from global memory as the untiled kernel does.
    hint: a block needs each element of a and of b many times, but has to fetch it only once.
  - measure: shared_load_bytes
    at_least: m * k * n / 4
    says: Read the operands of the products from shared memory.
    hint: filling the tiles is half of the work. Where does the inner loop read from?

finding_hints:
  compile-error: if it is about a shared array, its size must be a constant, which blockDim and arguments are not.
  barrier-divergence: every thread of the block must reach the same __syncthreads, also those outside c.
  uninitialized-read: a cell that no thread filled still takes part in the sum. Who should fill it, and with what?
  too-slow: look for bank conflicts and for loads that run down a column, and use tiles of at least 16 x 16.

hints:
  - In the phase that begins at `start`, the block needs its own rows of a and its own columns of b, each for kTile
    values of the summed index. Which one element of each does thread (x, y) fetch?
  - Guard the loads and the final store, never a barrier. A cell outside its matrix gets 0. Each phase needs two
    barriers.
  - Thread (x, y) loads a's row `row`, column start + x, and b's row start + y, column `col`. Wait, add up
    a_tile[y][i] * b_tile[i][x], and wait again.
