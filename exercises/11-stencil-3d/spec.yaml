format: 1
title: A stencil in three dimensions

arguments:
  - {name: in, type: float, role: input, shape: [depth, height, width]}
  - {name: out, type: float, role: output, shape: [depth, height, width], tolerance: {absolute: 1e-5}}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: depth, type: int}

correctness:
  points: 4
  cases:
    - {width: 32, height: 16, depth: 8}
    - {width: 16, height: 8, depth: 32}
boundaries:
  points: 3
  cases:
    - {width: 1, height: 1, depth: 1}
    - {width: 4, height: 3, depth: 2}
    - {width: 33, height: 1, depth: 1}
    - {width: 1, height: 33, depth: 1}
    - {width: 1, height: 1, depth: 33}
    - {width: 3, height: 5, depth: 7}
    - {width: 33, height: 9, depth: 5}
    - {width: 1031, height: 2, depth: 3}
    - {width: 3, height: 1031, depth: 2}
    - {width: 2, height: 3, depth: 1031}
    - {width: {random: [34, 47]}, height: {random: [17, 23]}, depth: {random: [9, 15]}}
efficiency:
  points: 1
  case: {width: 128, height: 16, depth: 16}
  limits_at: timing
  limits:
    - measure: sector_overhead
      at_most: 3  # 8 x 8 x 8 blocks measure 1.2, and 4 x 4 x 4 measure 2.3; slices on x measure 8
      hint: the threads of a warp differ first in threadIdx.x. Along which side of the volume are cells side by side?
    - measure: active_lanes
      at_least: 16
      hint: a block of x by y by z threads is cut into warps of 32. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {width: 520, height: 387, depth: 259}
  max_ratio: 1.8
  bytes: 8 * width * height * depth

finding_hints:
  data-race: two threads share an offset. How many cells are in a row, and how many in a slice?
  input-modified: other threads still need the original of this cell.
  too-slow: check that x runs along a row, and that a block is wide in x and has at least 128 threads.

hints:
  - Each slice is an image of height rows of width cells. How many cells come before slice z?
  - The neighbours are 1, width and width * height away, in both directions. Test the coordinate, not the offset.
  - The offset is (z * height + y) * width + x. Add in[i - 1] if x > 0 and in[i + 1] if x < width - 1, and likewise for
    y and z with their own steps. Blocks of 32 x 4 x 2 work well.
