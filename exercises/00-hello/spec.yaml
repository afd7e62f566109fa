format: 1
title: Hello, GPU

arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n], tolerance: {relative: 1e-6}}
  - {name: n, type: int}

# The example is a single block, so n stays within 1024.
correctness:
  points: 6
  cases:
    - {n: [256, 1024]}
boundaries:
  points: 4
  cases:
    - {n: [1, 2, 31, 33, 127, 255, 257]}
    - {n: {random: [300, 1000]}}
    - {n: [1021, 1023]}

finding_hints:
  out-of-bounds: every thread that you launch runs the kernel, whether or not there is an element for it.
  unwritten-output: an element is written only if some thread has its index.

hints:
  - This exercise ships solved. Read kernel.cu, change something, and see what the check says.
  - Thread i handles element i, so there must be exactly as many threads as elements.
  - Take the index from threadIdx.x, and launch one block of n threads.
