format: 1
title: Row maxima with warp shuffles

sizes: [values_below]  # where it is negative, so is every element
arguments:
  - name: in
    type: float
    role: input
    shape: [rows, cols]
    values: {min: "min(-100, 2 * values_below)", max: values_below}
  - {name: out, type: float, role: output, shape: [rows], tolerance: {absolute: 0}}
  - {name: rows, type: int}
  - {name: cols, type: int}

correctness:
  points: 3
  cases:
    - {rows: 64, cols: 32, values_below: 100}
    - {rows: 32, cols: 128, values_below: 100}
    - {rows: 96, cols: 64, values_below: -1}
boundaries:
  points: 3
  cases:
    - {rows: 1, cols: 1, values_below: 100}
    - {rows: 3, cols: 5, values_below: -1}
    - {rows: 33, cols: 1, values_below: -1}
    - {rows: 1, cols: 33, values_below: 100}
    - {rows: 9, cols: 17, values_below: -10^15}
    # A dropped column shows only in a row whose maximum it holds, so these have many rows.
    - {rows: 257, cols: 31, values_below: -1}
    - {rows: 515, cols: 33, values_below: 100}
    - {rows: 2053, cols: 3, values_below: 100}
    - {rows: 13, cols: 2053, values_below: -1}
    - {rows: {random: [130, 190]}, cols: {random: [65, 95]}, values_below: 100}
efficiency:
  points: 2
  case: {rows: 160, cols: 256, values_below: 100}
  limits_at: timing
  limits:
    - measure: sector_overhead
      at_most: 5  # leaves room for four neighbouring elements a lane; a thread for each row measures 8
      always: true
      hint: in each round of the loop, the 32 lanes of a warp should read neighbouring elements of one row.
    - measure: global_load_bytes
      at_most: 4.4 * rows * cols
      hint: each element needs to be read by one lane only. A shuffle brings the others what it found.
    - measure: active_lanes
      at_least: 16
      hint: while some lanes are in a branch or a loop, the others wait. Do all 32 have a share of the row?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {rows: 50021, cols: 2003, values_below: 100}
  max_ratio: 1.5
  bytes: 4 * rows * cols

rules:
  - measure: shared_load_bytes
    at_most: 0
    says: Combine the lanes' values with shuffles, not through shared memory.
    hint: __shfl_down_sync gives a lane the value that another lane of its warp holds in a register.
  - measure: global_atomics
    at_most: rows * cols / 32
    says: Combine the lanes' values with shuffles, not with an atomic for each thread.
    hint: after five shuffles one lane has the whole row's maximum, and a plain store will do.

finding_hints:
  barrier-divergence: every lane that the mask names has to reach the same shuffle, also one with no element. Keep it
    out of any if, loop or return that tells the lanes apart.
  data-race: only one lane of a warp should store the result, and only one warp should have the row.
  too-slow: a warp should read its row 32 neighbours at a time, and shuffle only once the loop is over.

hints:
  - Divide the global index by 32 for the row, and take the remainder for the lane. A lane reads every 32nd element.
  - The tree is that of reduce-sum, with a shuffle in place of partial[t + half], and no if and no barrier. A lane with
    no element takes part, with a value that can never win.
  - Start best at -INFINITY. For distance = 16, 8, 4, 2 and 1, set best to the larger of itself and
    __shfl_down_sync(0xffffffff, best, distance). Lane 0 stores it. Launch at least 32 * rows threads.
