suites += {
  'library': [
    'amp_accelerators',
    'amp_array',
    'amp_array_view',
    'amp_coherence',
    'amp_copy',
    'amp_errors',
    'amp_index',
    'amp_math',
    'amp_tiles',
  ],
}
