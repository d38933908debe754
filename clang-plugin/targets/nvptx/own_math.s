# The bitcode of runtime/math/gpu, as libdevice.cpp declares it.
  .section .rodata
  .globl hcamp_gpu_math, hcamp_gpu_math_end
  .hidden hcamp_gpu_math, hcamp_gpu_math_end
  .balign 8
hcamp_gpu_math:
  .incbin "runtime/math/gpu_math.bc"
hcamp_gpu_math_end:
  .section .note.GNU-stack, "", @progbits
