vector_math = []
foreach level : ['x86-64', 'x86-64-v3', 'x86-64-v4']
  vector_math += static_library(
    'hcamp-math-' + level,
    'exports.cpp',
    include_directories: '..',
    # The threshold makes each function one piece of code, with its constants in place.
    cpp_args: ['-march=' + level, '-fno-math-errno', '-mllvm', '-inline-threshold=2000'],
    gnu_symbol_visibility: 'hidden',
  )
endforeach

# The headers are those of the host, but the code is plain arithmetic that suits any target.
gpu_math = custom_target(
  input: 'gpu/exports.cpp',
  output: 'gpu_math.bc',
  depfile: 'gpu_math.d',
  command: [
    llvm_bin / 'clang++', '-std=c++20', '-O2', '-Wall', '-Wextra', '-I' + meson.current_source_dir() / '..',
    '-fno-math-errno', '-fno-exceptions', '-fno-stack-protector', '-fno-vectorize', '-fno-slp-vectorize',
    '-emit-llvm', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ],
)
