# yaml-language-server: $schema=../../schema/spec.schema.json
format: 1
title: EXERCISE_ID
arguments:
  - {name: a, type: float, values: {min: 1, max: 3}}
  - {name: x, type: float, role: input, shape: [n]}
  - {name: y, type: float, role: inout, shape: [n]}
  - {name: n, type: int}
correctness: {points: 4, cases: [{n: [1024, 4096]}]}
boundaries: {points: 3, cases: [{n: [1, 33, 257, 1025]}, {n: {random: [2000, 9000]}}]}
efficiency:
  points: 1
  case: {n: 65536}
  limits_at: timing
  limits: [{measure: active_lanes, at_least: 20}, {measure: sector_overhead, at_most: 5}]
timing: {points: 2, case: {n: 2^25}, max_ratio: 1.5, bytes: 12 * n}
hints:
  - How many threads are in all the blocks before this one?
  - Round the number of blocks up, and let the spare threads do nothing.
