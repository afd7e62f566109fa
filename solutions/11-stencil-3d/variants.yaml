# Sensible changes to kernel.cu, which `cugrade calibrate` expects to meet the timing threshold.
format: 1
variants:
  - {name: blocks of 8 × 8 × 4, replace: [["block(32, 4, 2)", "block(8, 8, 4)"]]}
  - {name: blocks of 8 × 8 × 8, replace: [["block(32, 4, 2)", "block(8, 8, 8)"]]}
  - {name: blocks of 16 × 4 × 4, replace: [["block(32, 4, 2)", "block(16, 4, 4)"]]}
  - {name: blocks of 16 × 16 × 1, replace: [["block(32, 4, 2)", "block(16, 16, 1)"]]}
  - {name: blocks of 32 × 4 × 1, replace: [["block(32, 4, 2)", "block(32, 4, 1)"]]}
  - {name: blocks of 32 × 8 × 4, replace: [["block(32, 4, 2)", "block(32, 8, 4)"]]}
  - {name: blocks of 32 × 32 × 1, replace: [["block(32, 4, 2)", "block(32, 32, 1)"]]}
  - {name: blocks of 128 × 1 × 1, replace: [["block(32, 4, 2)", "block(128, 1, 1)"]]}
