format: 1
title: Lookups with texture memory

arguments:
  - {name: image, type: float, role: input, shape: [height, width], values: {min: 0, max: 1}}
  - {name: xs, type: float, role: input, shape: [n], values: {min: -2 - width / 8, max: 1 + width * 9 / 8}}
  - {name: ys, type: float, role: input, shape: [n], values: {min: -2 - height / 8, max: 1 + height * 9 / 8}}
  # Weights in 256ths are off by up to 1/128 here, and in a large case so is the reference kernel.
  - {name: out, type: float, role: output, shape: [n], tolerance: {absolute: 0.02}}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: n, type: int}

correctness:
  points: 4
  cases:
    - {width: 32, height: 16, n: 1024}
    - {width: 16, height: 64, n: 4096}
boundaries:
  points: 3
  cases:
    - {width: 1, height: 1, n: 1}
    - {width: 3, height: 2, n: 31}
    - {width: 5, height: 1, n: 33}
    - {width: 1, height: 7, n: 255}
    - {width: 17, height: 15, n: 257}
    - {width: 61, height: 47, n: 5}
    - {width: 1031, height: 3, n: 1025}
    - {width: 3, height: 1031, n: 3079}
    - {width: {random: [33, 63]}, height: {random: [9, 31]}, n: {random: [4000, 6000]}}
efficiency:
  points: 1
  case: {width: 61, height: 47, n: 16384}
  limits_at: timing
  limits:
    - measure: active_lanes
      at_least: 18
      hint: threads run in warps of 32, and a warp never spans two blocks. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
    - measure: sector_overhead
      at_most: 5  # leaves room for four neighbouring points a thread
      hint: neighbouring threads should take neighbouring points.
timing:
  points: 2
  case: {width: 61, height: 47, n: 2^25 + 3}
  max_ratio: 2.2  # leaves room for four fetches and blending by hand
  bytes: 12 * n

rules:
  - measure: texture_fetches
    at_least: n / 2  # a point that is outside may be answered without one
    says: Read the image through a texture.
    hint: indexing a pointer is an ordinary load. Which function fetches from a texture?
  - measure: global_load_bytes
    of: image
    at_most: 8 * width * height  # leaves room for a kernel that copies it
    says: Do not keep reading the image from global memory.
    hint: once the image is behind a texture, the kernel has no need of the pointer.

finding_hints:
  wrong-output: try a 2 x 1 image by hand. Which position gives exactly its first pixel? What lies halfway to the second,
    and what beyond the edge?
  uninitialized-read: a new array holds junk. The width of the copy that fills it counts bytes, not texels.
  leak: the texture and the array each have a call of their own to give them back.
  too-slow: let one fetch do all the blending, and use blocks of at least 128 threads.

hints:
  - This is vector-add's launch, with a thread for each of the n points. The kernel needs one fetch, and no test of the
    image's edges.
  - The description needs an address mode for each of the two directions, and a filter that blends. The task has pixel 3
    at 3.0, and the lesson's diagram shows where a texture has it.
  - Set addressMode[0] and addressMode[1] to cudaAddressModeClamp, and filterMode to cudaFilterModeLinear. Thread i
    fetches tex2D<float>(texture, xs[i] + 0.5f, ys[i] + 0.5f). End with cudaDestroyTextureObject and cudaFreeArray.
