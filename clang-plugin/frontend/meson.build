front_end_sources = files(
  'host_pass.cpp',
  'instrumentation.cpp',
  'kernel_codegen.cpp',
  'kernel_pass.cpp',
  'kernel_side.cpp',
  'msvc_action.cpp',
  'plugin.cpp',
  'preprocessing.cpp',
  'token_hook.cpp',
)

subdir('ast')
subdir('linkage')
subdir('messages')
subdir('msvc')
subdir('overloading')
subdir('precompiled')
subdir('rules')
subdir('syntax')
subdir('unmarked')
