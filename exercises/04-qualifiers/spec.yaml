format: 1
title: Function qualifiers

arguments:
  - {name: in, type: float, role: input, shape: [n], values: {min: -0.75, max: 6}}
  - {name: out, type: float, role: output, shape: [n], tolerance: {absolute: 1e-6, relative: 1e-5}}
  - {name: n, type: int}
  - {name: white, type: float, values: {min: 3, max: 5}}

correctness:
  points: 5
  cases:
    - {n: [1024, 4096]}
boundaries:
  points: 4
  cases:
    - {n: [1, 31, 33, 255, 257, 1023, 1025, 3079]}
    - {n: {random: [5000, 9000]}}
efficiency:
  points: 1
  case: {n: 16384}
  limits:
    - measure: active_lanes
      at_least: 16  # a clip written with branches splits the warp
      hint: threads run in warps of 32, and a warp never spans two blocks. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?

finding_hints:
  compile-error: if it is about a call, a function is compiled only for the sides that its qualifiers name. Which sides
    call this one?
  no-kernel: the kernel should call the helpers for each element. solve needs only curve(white).

hints:
  - Write the kernel's line first, calling both helpers, and read what the compiler says about it.
  - A function with no qualifier belongs to the host. __device__ moves it to the device, and so takes it from the host.
  - Only the kernel calls clip, so it is __device__. Both solve and the kernel call curve, so it is __host__ __device__.
    The index and the launch are those of vector-add.
