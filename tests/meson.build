# docs/development.md describes each kind.
fs = import('fs')
run = find_program('env')

hcc_for_tests = [hcc, '-Wall', '-Wextra', '-Werror', '-I' + meson.current_source_dir()]
hcc_step = ['-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@']
test_timeout = 600

gpus = fs.exists('/dev/nvidiactl') ? ['cuda:0'] : []
gpus += fs.exists('/dev/kfd') ? ['hsa:0'] : []

# Programs that visit every accelerator by themselves, and those that use the default one.
touring_programs = []
default_programs = []

# Each suite is one Boost.Test program. A file named amp_*.cpp is C++ AMP; the others are hc.
suites = {}
subdir('algorithms')
subdir('graphics')
subdir('hc')
subdir('kernels')
subdir('library')
subdir('nvidia')

test_main = static_library(
  'test-main',
  'support/main.cpp',
  include_directories: '.',
  build_by_default: false,
)

foreach suite, names : suites
  objects = []
  foreach dialect, flag : {'amp': '-std=c++amp', 'hc': '-hc'}
    sources = []
    foreach name : names
      if name.startswith('amp_') == (dialect == 'amp')
        sources += meson.current_source_dir() / suite / name + '.cpp'
      endif
    endforeach
    if sources.length() > 0
      # One translation unit, since Boost.Test takes longer to compile than a file's tests do.
      unit = '@0@-@1@-suite'.format(suite, dialect)
      objects += custom_target(
        input: configure_file(
          output: unit + '.cpp',
          command: ['printf', '#include "%s"\n', sources],
          capture: true,
        ),
        output: unit + '.o',
        depfile: unit + '.d',
        command: [hcc_for_tests, flag, '-c', hcc_step],
        depends: toolchain,
      )
    endif
  endforeach
  touring_programs += custom_target(
    input: [objects, test_main],
    output: suite + '-tests',
    command: [hcc, '@INPUT@', '-lboost_unit_test_framework', '-o', '@OUTPUT@'],
  )
endforeach

subdir('random')

foreach program : touring_programs
  foreach vectors : ['sse2', 'avx2', 'avx512']
    test(
      '@0@ up to @1@'.format(fs.name(program.full_path()), vectors),
      run,
      args: ['HCAMP_SIMD=' + vectors, program],
      timeout: test_timeout,
    )
  endforeach
endforeach

subdir('nvidia/emulator')
foreach program : touring_programs
  name = fs.name(program.full_path())
  if name in ['graphics-tests', 'kernels-tests', 'nvidia-tests'] or name.startswith('random')
    foreach version : forced_gpu_versions
      test(
        '@0@ on an emulated GPU with @1@'.format(name, version),
        run,
        args: [on_emulated_gpu, version, program, name == 'kernels-tests' ? too_much_for_emulator : []],
        depends: emulated_gpu,
        timeout: test_timeout,
      )
    endforeach
  elif name == 'algorithms-tests'
    test(
      name + ' on an emulated GPU',
      run,
      args: [on_emulated_gpu, program],
      depends: emulated_gpu,
      timeout: test_timeout,
    )
  endif
endforeach

# The math library that stands in for libdevice. Interpreting is slow, so it gets fewer arguments.
test(
  'math without a toolkit on an emulated GPU',
  run,
  args: [
    on_emulated_gpu,
    custom_target(
      input: ['library/amp_math_accuracy.cpp', test_main],
      output: 'own-math-tests',
      depfile: 'own-math-tests.d',
      command: [
        hcc_for_tests, '-std=c++amp', '--cuda-path=', '-fno-coarsen', '-march=x86-64',
        '-DSAMPLE_COUNT=2048', hcc_step, '-lboost_unit_test_framework',
      ],
      depends: toolchain,
    ),
  ],
  depends: emulated_gpu,
  timeout: test_timeout,
)

subdir('compiler')
subdir('amd')
subdir('checker')
subdir('debugging')
subdir('large')
subdir('linking')
subdir('lint')
subdir('passes')
subdir('porting')
subdir('programs')
subdir('rebuilds')
subdir('runtime')
subdir('ranges')

foreach path : gpus + ['simd', 'ref']
  test(
    'benchmark results on ' + path.replace(':', ' '),
    run,
    args: [benchmark_program, '--check', '--on', path],
    timeout: test_timeout,
  )
endforeach

gpu_tests = custom_target(
  input: ['gpu/run', runtime, benchmark_program, touring_programs],
  output: 'gpu-tests.tar.gz',
  command: [files('gpu/pack'), '@OUTPUT@', '@INPUT@', '--', default_programs],
)
