format: 1
title: Colour to grey

arguments:
  - {name: rgb, type: unsigned char, role: input, shape: [height, rgb_pitch], values: {min: 0, max: 255}}
  # An inout, so that the padding holds values that must survive. The tolerance allows for any way of rounding.
  - name: gray
    type: unsigned char
    role: inout
    shape: [height, gray_pitch]
    values: {min: 0, max: 255}
    tolerance: {absolute: 1}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: rgb_pitch, type: int}
  - {name: gray_pitch, type: int}

# Every pitch is a multiple of 4, as the lesson promises.
correctness:
  points: 4
  cases:
    - {width: 64, height: 32, rgb_pitch: 256, gray_pitch: 128}
    - {width: 32, height: 96, rgb_pitch: 128, gray_pitch: 64}
boundaries:
  points: 3
  cases:
    - {width: 1, height: 1, rgb_pitch: 4, gray_pitch: 4}
    - {width: 3, height: 2, rgb_pitch: 16, gray_pitch: 8}
    - {width: 4, height: 3, rgb_pitch: 12, gray_pitch: 4}  # no padding at all
    - {width: 33, height: 1, rgb_pitch: 100, gray_pitch: 36}
    - {width: 1, height: 33, rgb_pitch: 4, gray_pitch: 8}
    - {width: 17, height: 15, rgb_pitch: 512, gray_pitch: 512}  # as from cudaMallocPitch
    - {width: 31, height: 33, rgb_pitch: 100, gray_pitch: 32}
    - {width: 65, height: 32, rgb_pitch: 196, gray_pitch: 68}
    - {width: 2053, height: 3, rgb_pitch: 6160, gray_pitch: 2056}
    - {width: 3, height: 2053, rgb_pitch: 16, gray_pitch: 4}
    - {width: {random: [97, 127]}, height: {random: [65, 95]}, rgb_pitch: 388, gray_pitch: 132}
efficiency:
  points: 1
  case: {width: 384, height: 64, rgb_pitch: 1280, gray_pitch: 512}
  limits_at: timing
  limits:
    - measure: sector_overhead
      at_most: 12  # 32 x 8 blocks measure 2.5, and four pixels a thread 10; rows on x measure 16 with 16 x 16
      hint: the threads of a warp differ first in threadIdx.x. How far apart in memory are their pixels?
    - measure: active_lanes
      at_least: 20
      hint: a block of x by y threads is cut into warps of 32. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
timing:
  points: 2
  case: {width: 8203, height: 6007, rgb_pitch: 25088, gray_pitch: 8704}
  max_ratio: 2
  bytes: 4 * width * height

finding_hints:
  wrong-output: a column from width on is padding, and must keep its value. If row 0 is right and row 1 is not, look at
    the pitches. If row 0 is wrong too, look at the channels.
  data-race: two threads share a byte of gray. Where does a column past the end of its row land?
  misaligned-access: a pixel of three bytes can start at any address. Only the start of a row is a multiple of 4.
  too-slow: check which way x runs, that a block has at least 128 threads, and that the weights are floats (0.299f).

hints:
  - The threads are laid out as in matrix-add, one for each pixel. Only the step from (x, y) to an offset is new.
  - The launch and the guard use width, and never a pitch. Finding a row uses a pitch, and never width.
  - Red is at rgb[y * rgb_pitch + 3 * x], and green and blue are the next two bytes. The result goes to
    gray[y * gray_pitch + x].
