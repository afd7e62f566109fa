format: 1
title: Host and device memory
pointers: host

arguments:
  - {name: a, type: float, role: input, shape: [n]}
  - {name: b, type: float, role: input, shape: [n]}
  - {name: c, type: float, role: output, shape: [n], tolerance: {absolute: 1e-6, relative: 1e-6}}
  - {name: n, type: int}

correctness:
  points: 5
  cases:
    - {n: [1024, 4096]}
boundaries:
  points: 4
  cases:
    - {n: [1, 31, 33, 130, 255, 257, 1023, 1025, 3079]}
    - {n: {random: [5000, 9000]}}
    - {n: 1060001}  # more than a fixed grid of 1024 x 1024 reaches
efficiency:
  points: 1
  case: {n: 65536}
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

finding_hints:
  invalid-api-call: for each pointer in that call, ask which side it lives on, how large it is and if it still exists.
  uninitialized-read: fresh device memory holds garbage. Did all of each input get there?
  leak: each allocation needs a free of its own, on every path out of solve.
  no-kernel: the CPU can reach these arrays, but the task is to add them on the GPU.

hints:
  - There are five steps. Allocate, copy in, launch, copy out, free. Which arrays take part in each?
  - Sizes are in bytes, not elements. cudaMalloc needs the address of your pointer, and cudaMemcpy takes the destination
    first.
  - With bytes = n * sizeof(float), call cudaMalloc(&device_a, bytes) and then cudaMemcpy(device_a, a, bytes,
    cudaMemcpyHostToDevice). b is the same, c travels the other way after the launch, and all three need cudaFree.
