suites += {
  'kernels': [
    'addresses',
    'amp_failures',
    'atomics',
    'barriers',
    'control_flow',
    'data_types',
    'failures',
    'intrinsics',
    'variables',
    'wavefronts',
  ],
}
