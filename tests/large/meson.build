# A kernel just past each limit of ir/effort.h gets plainer code, and the right result.
check_large_kernel = find_program('check')
foreach arguments : [
  ['barriers', '135', '-std=c++amp', 'reduced', 'barriers'],
  ['barrier-loops', '200', '-std=c++amp', 'least', 'barriers'],
  ['guards', '310', '-hc', 'reduced', 'branches'],
  ['cases', '910', '-std=c++amp', 'least', 'branches'],
  ['atomics', '910', '-hc', 'least', 'branches'],
  ['stores', '510', '-std=c++amp', 'reduced', 'memory accesses'],
  ['unproved', '1510', '-hc', 'least', 'memory accesses'],
  ['arithmetic', '4500', '-hc', 'reduced', 'operations'],
  ['arithmetic', '12100', '-std=c++amp', 'least', 'operations'],
  ['shuffles', '70', '-hc', 'reduced', 'barriers'],
  # These pass the limits on the search for steps, and the one on copies of code after barriers.
  ['steps', '200', '-hc', 'least', 'barriers'],
  ['tile-accesses', '400', '-hc', 'reduced', 'memory accesses'],
  ['barrier-loops', '12', '-hc', 'full'],
]
  test(
    '@0@ @1@'.format(arguments[1], arguments[0]),
    check_large_kernel,
    args: [meson.project_build_root() / 'bin/hcc', emulated_gpu, arguments],
    suite: 'large',
    depends: toolchain,
    timeout: test_timeout,
  )
endforeach
