format: 1
title: Thread numbers in three dimensions

arguments:
  - {name: block_of, type: int, role: output, shape: [grid_x * grid_y * grid_z * block_x * block_y * block_z]}
  - {name: thread_of, type: int, role: output, shape: [grid_x * grid_y * grid_z * block_x * block_y * block_z]}
  - {name: grid_x, type: int}
  - {name: grid_y, type: int}
  - {name: grid_z, type: int}
  - {name: block_x, type: int}
  - {name: block_y, type: int}
  - {name: block_z, type: int}

# No side is above 99, which is as far as a label's two digits go.
correctness:
  points: 6
  cases:
    - {grid_x: 3, grid_y: 2, grid_z: 1, block_x: 4, block_y: 2, block_z: 1}
    - {grid_x: 2, grid_y: 3, grid_z: 4, block_x: 8, block_y: 4, block_z: 2}
    - {grid_x: 5, grid_y: 2, grid_z: 3, block_x: 16, block_y: 2, block_z: 4}
boundaries:
  points: 4
  cases:
    - {grid_x: 1, grid_y: 1, grid_z: 1, block_x: 1, block_y: 1, block_z: 1}
    - {grid_x: 1, grid_y: 1, grid_z: 1, block_x: 2, block_y: 3, block_z: 5}
    - {grid_x: 5, grid_y: 3, grid_z: 2, block_x: 1, block_y: 1, block_z: 1}
    - {grid_x: 1, grid_y: 7, grid_z: 1, block_x: 1, block_y: 1, block_z: 33}
    - {grid_x: 1, grid_y: 1, grid_z: 70, block_x: 1, block_y: 5, block_z: 1}
    - {grid_x: 3, grid_y: 1, grid_z: 2, block_x: 33, block_y: 1, block_z: 3}
    - {grid_x: 1, grid_y: 2, grid_z: 3, block_x: 2, block_y: 8, block_z: 64}
    - grid_x: {random: [6, 7]}
      grid_y: {random: [4, 5]}
      grid_z: {random: [2, 3]}
      block_x: {random: [2, 3]}
      block_y: {random: [7, 9]}
      block_z: {random: [4, 6]}

rules:
  - measure: blocks
    at_least: grid_x * grid_y * grid_z
    at_most: grid_x * grid_y * grid_z
    cases: all
    says: Launch a grid of grid_x by grid_y by grid_z blocks.
    hint: the grid comes first in <<< >>>, and a dim3 takes its three sizes as in dim3 grid(x, y, z).
  - measure: block_size
    at_least: block_x * block_y * block_z
    at_most: block_x * block_y * block_z
    cases: all
    says: Launch blocks of block_x by block_y by block_z threads.
    hint: the block comes second in <<< >>>, and a dim3 takes its three sizes as in dim3 block(x, y, z).

finding_hints:
  data-race: two threads arrived at the same number. Does it depend on all six coordinates, each with the right step?
  out-of-bounds: the last thread's number should be one less than the number of threads. Which step is too long?
  unwritten-output: an element is written only if some thread has its number. Which thread should have that one?
  wrong-output: a label reads zzyyxx, without its leading zeros. x counts fastest, and a block's threads all come before
    the next block's.

hints:
  - Number the threads of one block first. How many are in a whole row, and how many in a whole layer?
  - Blocks are numbered in the grid as threads are in a block. blockIdx goes with gridDim, and threadIdx with blockDim.
  - In a block, the number is (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x. Add to it the block's
    own number times the threads in a block, which is the product of blockDim's three sizes.
