# Sensible changes to kernel.cu, which `cugrade calibrate` expects to meet the timing threshold.
format: 1
variants:
  - {name: blocks of 128, replace: [[threads = 256, threads = 128]]}
  - {name: blocks of 192, replace: [[threads = 256, threads = 192]]}
  - {name: blocks of 512, replace: [[threads = 256, threads = 512]]}
  - {name: blocks of 1024, replace: [[threads = 256, threads = 1024]]}
