/// \file
/// Runs one kernel of the OpenCL source on standard input, as kernels.cpp runs its twin.

#include "workload.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <cstdlib>
#include <iostream>
#include <iterator>

using namespace checker_cost;

int main(int count, char** arguments) {
  workload work(count, arguments);
  const cl::Program program(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  program.build(("-DWIDTH=" + std::to_string(width) + " -DBLOCK=" + std::to_string(block) +
                 " -DDEPTH=" + std::to_string(depth))
                    .c_str());
  const cl::Buffer in(work.input.begin(), work.input.end(), /*readOnly=*/true);
  const cl::Buffer out(work.output.begin(), work.output.end(), /*readOnly=*/false);
  const cl::NDRange threads(work.name == "bytes" ? 4 * width : width, work.rows);
  const cl::NDRange tile =
      work.name == "product" ? cl::NDRange(block, block) : cl::NDRange(width, 1);
  cl::KernelFunctor<cl::Buffer, cl::Buffer> kernel(program, work.name);
  double seconds = 0;
  for (int launch = 0; launch < work.launches; ++launch)
    seconds =
        workload::cpu_seconds([&] { kernel(cl::EnqueueArgs(threads, tile), in, out).wait(); });
  cl::copy(out, work.output.begin(), work.output.end());
  work.print(seconds);
  // The default context is a static object, and would be released after Oclgrind's own are gone.
  std::fflush(stdout);
  std::quick_exit(0);
}
