# Each example checks its own result, which makes it a test.
examples = {
  'all_accelerators': {},
  'image_filter': {},
  'mandelbrot': {
    'flags': ['-lpng'],
    'arguments': [meson.current_build_dir() / 'test.png'],
    'accelerators': ['simd'],
  },
  'matrix_product': {},
  'n_body': {},
  'portfolio_risk': {},
  'reduction': {'flags': ['-hc']},
  'vector_add': {'flags': ['-hc']},
}

mpirun = find_program('mpirun', required: false)
if mpirun.found()
  mpi_flags = run_command('pkg-config', '--cflags', '--libs', 'ompi-cxx', check: true)
  examples += {
    'heat_mpi': {
      'flags': mpi_flags.stdout().replace('-I', '-isystem').split(),
      # Three ranks on this machine, which talk through shared memory.
      'launcher': [
        mpirun.full_path(),
        ['--allow-run-as-root', '--host', 'localhost:3', '--oversubscribe', '-np', '3'],
        ['--mca', 'pml', 'ob1', '--mca', 'btl', 'self,vader', '--mca', 'plm', 'isolated'],
        ['--mca', 'oob_tcp_if_include', 'lo', '--mca', 'mpi_yield_when_idle', '1'],
      ],
    },
  }
endif

foreach name, example : examples
  program = custom_target(
    input: name + '.cpp',
    output: name,
    depfile: name + '.d',
    command: [hcc_for_tests, '-std=c++amp', hcc_step, example.get('flags', [])],
    depends: toolchain,
  )
  foreach path : gpus + example.get('accelerators', ['simd', 'ref'])
    test(
      'example @0@ on @1@'.format(name, path.replace(':', ' ')),
      run,
      args: [
        'CPPAMP_DEFAULT_ACCELERATOR=' + path,
        example.get('launcher', []),
        program,
        example.get('arguments', []),
      ],
      timeout: test_timeout,
    )
  endforeach
endforeach
