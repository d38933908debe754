test(
  'image formats',
  executable(
    'image-format',
    'image_format.cpp',
    include_directories: ['..', runtime_interface],
    link_with: runtime,
    link_whole: test_main,
    dependencies: dependency('boost', modules: 'unit_test_framework'),
  ),
)
