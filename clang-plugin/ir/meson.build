lowering_sources += files(
  'effort.cpp',
  'kernel.cpp',
  'llvm_passes.cpp',
  'passes.cpp',
  'reachable_blocks.cpp',
  'remarks.cpp',
  'users_code.cpp',
)
