format: 1
title: Your first kernel

arguments:
  - {name: in, type: float, role: input, shape: [n]}
  - {name: out, type: float, role: output, shape: [n], tolerance: {absolute: 0}}
  - {name: n, type: int}

# One block has to be enough, so n stays within 1024.
correctness:
  points: 5
  cases:
    - {n: [8, 256, 1024]}
boundaries:
  points: 4
  cases:
    - {n: [1, 2, 5, 31, 33, 255, 257]}
    - {n: {random: [300, 1000]}}
    - {n: 1023}
efficiency:
  points: 1
  case: {n: 512}
  limits:
    - measure: active_lanes
      at_least: 16
      hint: a GPU runs a block's threads 32 at a time, and yours work nearly alone. Give each element a thread, all in
        one block.

finding_hints:
  compile-error: if it is about the launch, only a function marked __global__ can be launched. It returns void, and is
    started with <<< >>>.
  out-of-bounds: an array of n elements ends at index n - 1. Work out both indices for your first thread and your last.
  unwritten-output: an element is written only if some thread has its index. How far does threadIdx.x count in your
    launch?
  data-race: every thread runs the whole kernel, and threadIdx.x starts at 0 in every block. What gives each thread an
    element of its own?
  wrong-output: the first element of out is the last of in. Try your formula on n = 5, by hand.

hints:
  - Keep hello's kernel.cu open beside yours. What stands before its kernel's name, and how does solve start it?
  - The loop of serial.cpp disappears, and threadIdx.x takes the place of i. There is a thread for each round.
  - Put __global__ before void. Thread i writes out[i] and reads in[n - 1 - i]. Launch it with <<<1, n>>>.
