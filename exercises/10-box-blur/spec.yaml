format: 1
title: Box blur

arguments:
  - {name: in, type: unsigned char, role: input, shape: [height, width], values: {min: 0, max: 255}}
  - {name: out, type: unsigned char, role: output, shape: [height, width]}
  - {name: width, type: int}
  - {name: height, type: int}

correctness:
  points: 4
  cases:
    - {width: 64, height: 32}
    - {width: 32, height: 96}
boundaries:
  points: 3
  cases:
    - {width: 1, height: 1}
    - {width: 2, height: 3}
    - {width: 7, height: 2}
    - {width: 33, height: 1}
    - {width: 1, height: 33}
    - {width: 17, height: 15}
    - {width: 31, height: 33}
    - {width: 65, height: 32}
    - {width: 32, height: 65}
    - {width: 2053, height: 3}
    - {width: 3, height: 2053}
    - {width: {random: [97, 127]}, height: {random: [65, 95]}}
efficiency:
  points: 1
  case: {width: 256, height: 128}
  limits_at: timing
  limits:
    - measure: sector_overhead
      at_most: 7  # a sector holds 32 pixels, so even 8 x 8 blocks measure nearly 5; rows on x measure 8 or more
      hint: the threads of a warp differ first in threadIdx.x. How far apart in memory are their pixels?
    - measure: active_lanes
      at_least: 16
      hint: a block of x by y threads is cut into warps of 32. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {width: 8203, height: 6007}
  max_ratio: 2.8  # leaves room for blocks of 32 x 32
  bytes: 2 * width * height

finding_hints:
  wrong-output: if only the border is wrong, look at which neighbours you count. If all of it is, look at the sum's type
    and the rounding.
  data-race: two threads share a pixel of out. Where does a column past the end of its row land?
  input-modified: other threads still need the original of this pixel.
  too-slow: check which way x runs, and that a block has at least 128 threads.

hints:
  - Give each thread one pixel, as in matrix-add. Its body is then what serial.cpp does for one x and y.
  - Test a neighbour's row and column separately, in signed integers. A test of the offset alone lets the end of one row
    pass as a neighbour of the start of the next.
  - Loop dy and dx from -1 to 1. Where y + dy and x + dx are both inside, add that pixel to an int and count it. Store
    the sum divided by the count.
