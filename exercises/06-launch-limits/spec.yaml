format: 1
title: The limits of a launch

arguments:
  - {name: a, type: float, role: input, shape: [nx]}
  - {name: b, type: float, role: input, shape: [ny]}
  - {name: c, type: float, role: input, shape: [nz]}
  - {name: out, type: float, role: output, shape: [nz, ny, nx], tolerance: {absolute: 1e-6, relative: 1e-6}}
  - {name: nx, type: int}
  - {name: ny, type: int}
  - {name: nz, type: int}

correctness:
  points: 3
  cases:
    - {nx: 8, ny: 4, nz: 2}
    - {nx: 32, ny: 16, nz: 8}
    - {nx: 16, ny: 64, nz: 32}
boundaries:
  points: 6
  cases:
    - {nx: 1, ny: 1, nz: 1}
    - {nx: 2, ny: 3, nz: 65}  # few threads, but too deep for a block
    - {nx: 33, ny: 32, nz: 1}  # each side fits a block, and their product does not
    - {nx: 1025, ny: 2, nz: 3}
    - {nx: 3, ny: 1025, nz: 2}
    - {nx: {random: [33, 47]}, ny: {random: [17, 31]}, nz: {random: [9, 15]}}
    - {nx: 70001, ny: 1, nz: 1}  # too long to be moved to the grid's y or z, a block for each
    - {nx: 1, ny: 1, nz: 65537}
    - {nx: 1, ny: 65537, nz: 2}
    - {nx: 1, ny: 1, nz: 270001}  # more than 65,535 blocks that are 4 deep
    - {nx: 1, ny: 530001, nz: 1}  # more than 65,535 blocks that are 8 high
efficiency:
  points: 1
  case: {nx: 64, ny: 32, nz: 16}
  limits:
    - measure: active_lanes
      at_least: 20
      hint: a block of x by y by z threads is cut into warps of 32. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?

finding_hints:
  data-race: two threads arrived at the same cell. Does each of x, y and z count the blocks before it, and is each
    guarded by itself?
  too-slow: on a thin box, nearly all the threads of a wide block are spare. Cut the block to the box.

hints:
  - Begin with a fixed block, such as 8 x 8 x 4, and vector-add's index, guard and rounding for each side. Which shapes
    still fail, and on which limit?
  - A box that is 1 wide has no use for a block that is 8 wide. Let the block's sides depend on the box's, and the long
    side gets more threads, and so needs fewer blocks.
  - Take bx = min(nx, 1024), by = min(ny, 1024 / bx) and bz = min(nz, 1024 / (bx * by)), with the device's numbers in
    place of 1024. bz has one more limit. Then round the grid up on each side.
