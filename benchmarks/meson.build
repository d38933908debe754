# hcamp-benchmark: one program from several compilers. scripts/benchmark builds and runs it.

benchmark_kernels = [
  'black_scholes',
  'histogram',
  'launches',
  'mandelbrot',
  'n_body',
  'naive_product',
  'reduction',
  'stencil',
  'tiled_product',
  'transpose',
  'triad',
]
benchmark_further_kernels = [
  'bitonic_sort',
  'convolution',
  'ray_tracer',
  'scan',
  'sparse_product',
  'stencil_3d',
]
benchmark_compile_args = [
  '-O3', '-I' + meson.current_source_dir(),
  '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
benchmark_objects = []
benchmark_libraries = []
benchmark_harness_args = []
benchmark_link_args = ['-fopenmp']

# No -march: kernels pick their instruction set when the program loads.
foreach name : benchmark_kernels + benchmark_further_kernels + ['accelerators', 'round_trip']
  benchmark_objects += custom_target(
    'benchmark-amp-' + name,
    input: 'amp' / name + '.cpp',
    output: 'amp_' + name + '.o',
    depfile: 'amp_' + name + '.d',
    command: [hcc, '-std=c++amp', benchmark_compile_args],
    depends: toolchain,
    build_by_default: false,
  )
endforeach

benchmark_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if benchmark_nvcc.found()
  # Machine code for Hopper, and PTX for every GPU since Turing. NVCC_APPEND_FLAGS adds others.
  benchmark_cuda_targets = [
    '-gencode=arch=compute_90,code=sm_90',
    '-gencode=arch=compute_75,code=compute_75',
  ]
  foreach name : benchmark_kernels + benchmark_further_kernels + ['round_trip']
    benchmark_objects += custom_target(
      'benchmark-cuda-' + name,
      input: 'cuda' / name + '.cu',
      output: 'cuda_' + name + '.o',
      depfile: 'cuda_' + name + '.d',
      command: [benchmark_nvcc, '-std=c++17', benchmark_cuda_targets, benchmark_compile_args],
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
  benchmark_harness_args += '-DHCAMP_BENCHMARK_CUDA'
else
  message('nvcc not found: hcamp-benchmark leaves out the CUDA twins')
endif

benchmark_twin_sources = []
foreach name : benchmark_kernels + benchmark_further_kernels
  benchmark_twin_sources += 'openmp' / name + '.cpp'
endforeach

# PoCL's tools show where its installation is, and with it an OpenCL loader that knows it.
benchmark_poclcc = find_program('poclcc', required: false)
if benchmark_poclcc.found() and cpp.has_header('CL/opencl.hpp')
  benchmark_pocl_lib = import('fs').parent(benchmark_poclcc.full_path()) / '../lib'
  benchmark_link_args += [
    '-L' + benchmark_pocl_lib, '-Wl,-rpath,' + benchmark_pocl_lib, '-lOpenCL',
  ]
  benchmark_harness_args += '-DHCAMP_BENCHMARK_OPENCL'
  benchmark_libraries += static_library(
    'benchmark-opencl',
    'opencl/twins.cpp',
    cpp_args: '-Wno-c23-extensions',
    build_by_default: false,
  )
endif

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
  benchmark_harness_args += '-DHCAMP_BENCHMARK_ISPC'
  benchmark_twin_sources += 'ispc/twins.cpp'
endif

benchmark_harness = static_library(
  'benchmark-harness',
  'harness/catalogue.cpp',
  'harness/chart.cpp',
  'harness/main.cpp',
  'harness/options.cpp',
  'harness/stopwatch.cpp',
  'harness/table.cpp',
  'harness/target.cpp',
  'workloads/bitonic_sort.cpp',
  'workloads/black_scholes.cpp',
  'workloads/checks.cpp',
  'workloads/convolution.cpp',
  'workloads/histogram.cpp',
  'workloads/inputs.cpp',
  'workloads/launches.cpp',
  'workloads/mandelbrot.cpp',
  'workloads/matrix_product.cpp',
  'workloads/n_body.cpp',
  'workloads/ray_tracer.cpp',
  'workloads/reduction.cpp',
  'workloads/round_trip.cpp',
  'workloads/scan.cpp',
  'workloads/sparse_product.cpp',
  'workloads/stencil.cpp',
  'workloads/stencil_3d.cpp',
  'workloads/transpose.cpp',
  'workloads/triad.cpp',
  cpp_args: benchmark_harness_args,
  override_options: ['unity=on', 'unity_size=32'],
  build_by_default: false,
)

benchmark_openmp = static_library(
  'benchmark-openmp',
  benchmark_twin_sources,
  # Kernels have no errno and call vector math functions, so the twins get the like.
  cpp_args: ['-march=native', '-fopenmp', '-fno-math-errno', '-fveclib=libmvec'],
  override_options: ['optimization=3', 'unity=on', 'unity_size=32'],
  build_by_default: false,
)

# The OpenMP twins come last. The linker keeps the first copy of an inline function, so code built
# for this machine's CPU runs only in those twins, and the rest of the program runs anywhere.
benchmark_program = custom_target(
  'hcamp-benchmark',
  input: [benchmark_objects, benchmark_harness, benchmark_libraries, benchmark_openmp],
  output: 'hcamp-benchmark',
  command: [hcc, '@INPUT@', benchmark_link_args, '-o', '@OUTPUT@'],
  depends: toolchain,
  build_by_default: false,
)
