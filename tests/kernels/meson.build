suites += {
  'kernels': [
    'addresses',
    'atomics',
    'barriers',
    'control_flow',
    'data_types',
  ],
}
