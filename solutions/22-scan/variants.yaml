# Sensible changes to kernel.cu, which `cugrade calibrate` expects to meet the timing threshold.
format: 1
variants:
  - {name: blocks of 128, replace: [[kThreads = 256, kThreads = 128]]}
  - {name: blocks of 512, replace: [[kThreads = 256, kThreads = 512]]}
  - {name: blocks of 1024, replace: [[kThreads = 256, kThreads = 1024]]}
