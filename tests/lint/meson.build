# scripts/lint loads this into clang-tidy.
shared_module(
  'own-code-only',
  'own_code_only.cpp',
  name_prefix: '',
  dependencies: [llvm, clang],
  build_by_default: false,
)

test(
  'layers of folders',
  run_lines,
  args: [meson.project_build_root() / 'bin/hcc', llvm_bin, files('layers.cpp')],
)
