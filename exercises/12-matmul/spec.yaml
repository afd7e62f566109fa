format: 1
title: Matrix multiplication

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
    - {m: 3, k: 1, n: 70}
    - {m: 17, k: 15, n: 19}
    - {m: 2, k: 1031, n: 3}
    - {m: 3, k: 2, n: 2053}
    - {m: 2053, k: 2, n: 3}
    - {m: 33, k: 35, n: 31}
    - {m: {random: [34, 47]}, k: {random: [17, 31]}, n: {random: [49, 63]}}
efficiency:
  points: 1
  case: {m: 64, k: 32, n: 160}
  limits_at: timing
  limits:
    - measure: sector_overhead
      at_most: 3.5  # 8 x 8 blocks measure 2.5; rows on x measure 4.5 or more
      hint: the threads of a warp differ first in threadIdx.x. In one round of the loop, where does each of them read?
    - measure: global_store_bytes
      at_most: 4 * m * n * k / 16
      hint: each element of c is stored again and again. Where could a thread keep its sum until the loop ends?
    - measure: active_lanes
      at_least: 20
      hint: a block of x by y threads is cut into warps of 32. How full are yours?
    - measure: blocks
      at_least: 2
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {m: 1027, k: 1000, n: 1568}
  max_ratio: 1.6
  flops: 2 * m * k * n

finding_hints:
  uninitialized-read: c starts as garbage, and so does a variable without an initial value. What does your sum start at?
  data-race: each element of c should belong to one thread.
  too-slow: check which way x runs, and that the running sum is a local variable.

hints:
  - The threads stand in for the two outer loops of serial.cpp. The inner loop stays, inside the kernel.
  - c has m rows and n columns, so k plays no part in the launch or the guard. A row of a has k elements, a row of b
    has n.
  - Take col from x and row from y, and return unless row < m and col < n. Then sum a[row * k + i] * b[i * n + col] for
    each i below k.
