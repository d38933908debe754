runtime_sources += files('launch_proof.cpp')

# The compiler proves what it can with the code that a launch uses for the rest.
range_prover_library = static_library(
  'hcamp-prover',
  'interval.cpp',
  'prover.cpp',
  include_directories: runtime_interface,
  dependencies: dependency('boost'),
  gnu_symbol_visibility: 'hidden',
  override_options: unity,
)
range_prover = declare_dependency(
  include_directories: include_directories('.'),
  link_with: range_prover_library,
)
