# hcamp-benchmark: one program from several compilers. scripts/benchmark builds and runs it.
# Each compiler reads the same lists of workloads, and takes its own side of them.

benchmark_dialects = {'amp': '-std=c++amp', 'hc': '-hc'}
# Lists of rows that time calls of the library, each of which is built in both dialects.
benchmark_call_lists = ['algorithms', 'runtime']
benchmark_compile_args = [
  '-std=c++20', '-O3', '-I' + meson.current_source_dir(),
  '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
benchmark_objects = []
benchmark_libraries = []
benchmark_link_args = ['-fopenmp']

# No -march: kernels pick their instruction set when the program loads.
benchmark_kernels = {}
foreach build, flags : {'checked': [], 'unchecked': ['-fno-range-checks', '-DBENCHMARK_UNCHECKED']}
  objects = []
  foreach name, dialect : benchmark_dialects
    objects += custom_target(
      input: 'workloads' / name + '.cpp',
      output: '@0@_@1@.o'.format(build, name),
      depfile: '@0@_@1@.d'.format(build, name),
      command: [hcc, dialect, flags, benchmark_compile_args],
      depends: toolchain,
      build_by_default: false,
    )
  endforeach
  benchmark_kernels += {build: objects}
endforeach

benchmark_lists = {}
foreach name : benchmark_dialects.keys()
  benchmark_lists += {name: files('workloads' / name + '.cpp')}
endforeach
foreach list : benchmark_call_lists
  benchmark_lists += {list: files('calls' / list + '.cpp')}
endforeach
foreach list : benchmark_call_lists + 'host'
  foreach name, flags : {'amp': ['-std=c++amp'], 'hc': ['-hc', '-DBENCHMARK_HC']}
    benchmark_objects += custom_target(
      input: 'calls' / list + '.cpp',
      output: '@0@_@1@.o'.format(list, name),
      depfile: '@0@_@1@.d'.format(list, name),
      command: [hcc, flags, benchmark_compile_args],
      depends: toolchain,
      build_by_default: false,
    )
  endforeach
endforeach
benchmark_workloads = []
foreach name, list : benchmark_lists
  benchmark_workloads += list
endforeach

benchmark_objects += custom_target(
  input: 'sides/accelerators.cpp',
  output: 'accelerators.o',
  depfile: 'accelerators.d',
  command: [hcc, '-std=c++amp', benchmark_compile_args],
  depends: toolchain,
  build_by_default: false,
)

benchmark_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if benchmark_nvcc.found()
  # Machine code for Hopper, and PTX for every GPU since Turing. NVCC_APPEND_FLAGS adds others.
  benchmark_cuda_args = [
    '-x', 'cu', '--extended-lambda',
    '-gencode=arch=compute_90,code=sm_90',
    '-gencode=arch=compute_75,code=compute_75',
  ]
  foreach name, list : benchmark_lists
    benchmark_objects += custom_target(
      input: list,
      output: 'cuda_' + name + '.o',
      depfile: 'cuda_' + name + '.d',
      command: [benchmark_nvcc, benchmark_cuda_args, benchmark_compile_args],
      build_by_default: false,
    )
  endforeach

  # The nvcc on the path may be a wrapper script, so ask it where its libraries are.
  benchmark_nvcc_plan = run_command(benchmark_nvcc, '--dryrun', 'any.o', check: true).stderr()
  foreach line : benchmark_nvcc_plan.split('\n')
    if line.startswith('#$ LIBRARIES=')
      benchmark_link_args += line.replace('#$ LIBRARIES=', '').replace('"', '').split()
    endif
  endforeach
  benchmark_link_args += ['-lcudart_static', '-ldl', '-lrt', '-pthread']
else
  message('nvcc not found: hcamp-benchmark leaves out the CUDA twins')
endif

# The tool of an OpenCL loader shows where it is installed, beside the runtimes that it knows.
benchmark_opencl_tool = find_program('cllayerinfo', 'poclcc', required: false)
if benchmark_opencl_tool.found() and cpp.has_header('CL/opencl.hpp')
  benchmark_opencl_lib = import('fs').parent(benchmark_opencl_tool.full_path()) / '../lib'
  # Intel's runtime finds its own libraries only through the older kind of search path.
  benchmark_link_args += [
    '-L' + benchmark_opencl_lib, '-lOpenCL', '-Wl,--disable-new-dtags',
    '-Wl,-rpath,' + benchmark_opencl_lib, '-Wl,-rpath,' + benchmark_opencl_lib / 'intel-ocl-cpu',
  ]
  benchmark_libraries += static_library(
    'benchmark-opencl',
    'opencl/twins.cpp',
    cpp_args: '-Wno-c23-extensions',
    build_by_default: false,
  )
endif

benchmark_twin_sources = benchmark_workloads
benchmark_ispc = find_program('ispc', required: false)
if benchmark_ispc.found()
  if cpp.get_define('__AVX512BW__', args: '-march=native') != ''
    benchmark_gangs = ['avx512skx-i32x16', 'avx512skx-i16x32', 'avx512skx-i8x64']
  else
    benchmark_gangs = ['avx2-i32x8', 'avx2-i32x16', 'avx2-i16x16']
  endif
  foreach gang : range(benchmark_gangs.length())
    benchmark_objects += custom_target(
      input: 'ispc/kernels.ispc',
      output: 'ispc_@0@.o'.format(gang),
      command: [
        benchmark_ispc, '-O3', '--pic', '--wno-perf', '--opt=fast-math',
        '--target=' + benchmark_gangs[gang], '-DGANG=@0@'.format(gang), '@INPUT@', '-o', '@OUTPUT@',
      ],
      build_by_default: false,
    )
  endforeach
  benchmark_twin_sources += files('ispc/twins.cpp')
endif

benchmark_harness = static_library(
  'benchmark-harness',
  'calls/host.cpp',
  'harness/catalogue.cpp',
  'harness/chart.cpp',
  'harness/comparison.cpp',
  'harness/limits.cpp',
  'harness/main.cpp',
  'harness/options.cpp',
  'harness/stopwatch.cpp',
  'harness/table.cpp',
  'harness/target.cpp',
  'workloads/workload.cpp',
  benchmark_workloads,
  override_options: ['unity=on', 'unity_size=32'],
  build_by_default: false,
)

# The host's own loops have no -march on either side. libstdc++'s parallel sort warns of itself.
benchmark_libraries += static_library(
  'benchmark-host',
  'calls/host.cpp',
  cpp_args: ['-fopenmp', '-Wno-deprecated-declarations'],
  override_options: ['optimization=3'],
  build_by_default: false,
)

benchmark_openmp = static_library(
  'benchmark-openmp',
  benchmark_twin_sources,
  # Kernels have no errno and call vector math functions, so the twins get the like.
  # Clang 19 finds deprecated calls inside libstdc++ 12's parallel sorts.
  cpp_args: [
    '-march=native', '-fopenmp', '-fno-math-errno', '-fveclib=libmvec',
    '-Wno-deprecated-declarations',
  ],
  override_options: ['optimization=3', 'unity=on', 'unity_size=32'],
  build_by_default: false,
)

# The OpenMP twins come last. The linker keeps the first copy of an inline function, so code built
# for this machine's CPU runs only in those twins, and the rest of the program runs anywhere.
# Nothing refers to a side, which enlists itself, so the libraries are linked whole.
benchmark_rest = [benchmark_objects, benchmark_harness, benchmark_libraries, benchmark_openmp]
benchmark_link = [
  hcc, '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive', benchmark_link_args,
  '-o', '@OUTPUT@',
]
benchmark_program = custom_target(
  'hcamp-benchmark',
  input: [benchmark_kernels['checked'], benchmark_rest],
  output: 'hcamp-benchmark',
  command: benchmark_link,
  depends: toolchain,
  build_by_default: false,
)

# The same, with one more peer: hcamp's own kernels without range checks.
custom_target(
  'hcamp-benchmark-unchecked',
  input: [benchmark_kernels['checked'], benchmark_kernels['unchecked'], benchmark_rest],
  output: 'hcamp-benchmark-unchecked',
  command: benchmark_link,
  depends: toolchain,
  build_by_default: false,
)

# The two programs of first_result/measure.
if benchmark_nvcc.found()
  alias_target(
    'first-result',
    custom_target(
      input: 'first_result/amp.cpp',
      output: 'first-result-hcamp',
      command: [hcc, '-std=c++amp', '-O3', '@INPUT@', '-o', '@OUTPUT@'],
      depends: toolchain,
      build_by_default: false,
    ),
    custom_target(
      input: 'first_result/cuda.cu',
      output: 'first-result-cuda',
      command: [benchmark_nvcc, '-O3', '-arch=sm_90', '@INPUT@', '-o', '@OUTPUT@'],
      build_by_default: false,
    ),
  )
endif
