lowering_sources += files(
  'kernel.cpp',
  'llvm_passes.cpp',
  'passes.cpp',
  'remarks.cpp',
)
