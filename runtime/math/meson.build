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
