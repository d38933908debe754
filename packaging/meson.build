configure_file(
  input: 'hcamp.pc.in',
  output: 'hcamp.pc',
  configuration: {'version': meson.project_version()},
)

meson.add_install_script('install')

run_target(
  'deb',
  command: [files('make-deb'), '@BUILD_ROOT@', meson.project_version(), '@BUILD_ROOT@'],
  depends: [toolchain, hc_info, hcc_vs],
)
