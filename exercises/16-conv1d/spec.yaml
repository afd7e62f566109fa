format: 1
title: Convolution with constant memory

arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: filter, type: float, role: input, shape: [filter_size]}
  - name: out
    type: float
    role: output
    shape: [n - filter_size + 1]
    tolerance: {absolute: 1e-6 * filter_size, relative: 1e-5}
  - {name: n, type: int}
  - {name: filter_size, type: int}

# Here it is the number of outputs that is regular.
correctness:
  points: 4
  cases:
    - {n: 1024 + 4, filter_size: 5}
    - {n: 2048 + 15, filter_size: 16}
boundaries:
  points: 3
  cases:
    - {n: 1, filter_size: 1}
    - {n: 5, filter_size: 5}
    - {n: 33, filter_size: 3}
    - {n: 34, filter_size: 2}
    - {n: 255, filter_size: 255}
    - {n: 257, filter_size: 1}
    - {n: 287, filter_size: 33}
    - {n: 600, filter_size: 255}
    - {n: 1024, filter_size: 130}
    - {n: 1032, filter_size: 8}
    - {n: 3079, filter_size: 9}
    - {n: {random: [4000, 6000]}, filter_size: {random: [2, 31]}}
efficiency:
  points: 1
  case: {n: 16384 + 136, filter_size: 137}  # the rules must hold for long filters too
  limits_at: timing
  limits:
    - measure: active_lanes
      at_least: 18
      hint: threads run in warps of 32, and a warp never spans two blocks. How full are yours?
    - measure: blocks
      at_least: 4
      hint: a block runs on one multiprocessor, and a GPU has dozens. What keeps the others busy?
    - measure: sector_overhead
      at_most: 5  # leaves room for four neighbouring outputs a thread
      hint: in each round of the loop, neighbouring threads should read neighbouring elements.
timing:
  points: 2
  case: {n: 2^24 + 3, filter_size: 63}
  max_ratio: 1.6
  flops: 2 * (n - filter_size + 1) * filter_size

rules:
  - measure: constant_load_bytes
    at_least: 4 * filter_size
    says: Read the filter from constant memory.
    hint: a const pointer still points to global memory. Which array does the kernel's loop read?
  - measure: global_load_bytes
    of: filter
    at_most: 4 * filter_size
    says: Do not keep reading the filter from global memory.
    hint: once the filter has been copied, the kernel has no need of the pointer.

finding_hints:
  too-slow: keep the running sum in a local variable, and use blocks of at least 128 threads.

hints:
  - This is vector-add's launch with a short loop in each thread. The threads count outputs, not inputs.
  - There are n - filter_size + 1 outputs. A __constant__ array is declared outside any function, with a fixed size, and
    the kernel uses it by name.
  - Declare __constant__ float weights[255] and fill it with cudaMemcpyToSymbol(weights, filter, filter_size *
    sizeof(float), 0, cudaMemcpyDeviceToDevice). Thread i sums in[i + j] * weights[j].
