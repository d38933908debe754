front_end_sources += files(
  'function_typedefs.cpp',
  'grammar.cpp',
  'inheritance.cpp',
  'libc_index.cpp',
  'nested_swizzles.cpp',
  'placement.cpp',
  'property_operands.cpp',
  'restrictions.cpp',
  'scopes.cpp',
  'std_array.cpp',
  'tile_static_attribute.cpp',
  'user_macros.cpp',
)
