# Sensible changes to kernel.cu, which `cugrade calibrate` expects to meet the timing threshold.
format: 1
variants:
  - {name: blocks of 16 × 8, replace: [["block(32, 8)", "block(16, 8)"]]}
  - {name: blocks of 16 × 16, replace: [["block(32, 8)", "block(16, 16)"]]}
  - {name: blocks of 32 × 4, replace: [["block(32, 8)", "block(32, 4)"]]}
  - {name: blocks of 32 × 16, replace: [["block(32, 8)", "block(32, 16)"]]}
  - {name: blocks of 32 × 32, replace: [["block(32, 8)", "block(32, 32)"]]}
  - {name: blocks of 256 × 1, replace: [["block(32, 8)", "block(256, 1)"]]}
