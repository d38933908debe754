suites += {
  'kernels': [
    'addresses',
    'amp_failures',
    'atomics',
    'barriers',
    'borders',
    'control_flow',
    'data_types',
    'failures',
    'fast_paths',
    'index_patterns',
    'intrinsics',
    'long_walks',
    'transpositions',
    'variables',
    'wavefronts',
  ],
}
