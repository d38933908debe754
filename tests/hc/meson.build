suites += {
  'hc': [
    'hc_launch',
    'hc_memory',
    'hc_ordering',
  ],
}
