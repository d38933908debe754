/// \file
/// The CPU device of PoCL or of Intel's runtime, with the kernels of kernels.cl.

#pragma once

#include "harness/catalogue.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <map>
#include <optional>

namespace benchmark {

class opencl_device {
public:
  static std::optional<cl::Device> find(side runtime) {
    const char* name = runtime == side::pocl ? "Portable Computing Language" : "Intel(R) OpenCL";
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
      return std::nullopt;
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms)
      if (cl_device_id found = nullptr;
          platform.getInfo<CL_PLATFORM_NAME>() == name &&
          clGetDeviceIDs(platform(), CL_DEVICE_TYPE_CPU, 1, &found, nullptr) == CL_SUCCESS)
        return cl::Device(found);
    return std::nullopt;
  }

  opencl_device(side runtime, stopwatch& watch)
      : runtime(runtime), shared(connection_to(runtime)), watch(watch) {}

  bool is_pocl() const { return runtime == side::pocl; }

  template <class T> cl::Buffer copy_of(const std::vector<T>& host) {
    return {shared.context, CL_MEM_COPY_HOST_PTR, host.size() * sizeof(T),
            const_cast<T*>(host.data())};
  }
  /// For `count` floats or ints.
  cl::Buffer space_for(std::size_t count) { return {shared.context, CL_MEM_READ_WRITE, count * 4}; }

  template <class T> void read(const cl::Buffer& buffer, std::vector<T>& host) {
    shared.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, host.size() * sizeof(T), host.data());
  }

  /// With a null `tile`, the runtime chooses one.
  template <class... Arguments>
  void launch(const std::string& name, const cl::NDRange& domain, const cl::NDRange& tile,
              const Arguments&... arguments) {
    cl::Kernel& kernel =
        shared.kernels.try_emplace(name, shared.program, name.c_str()).first->second;
    unsigned position = 0;
    (kernel.setArg(position++, arguments), ...);
    shared.queue.enqueueNDRangeKernel(kernel, cl::NullRange, domain, tile);
  }

  void wait() { shared.queue.finish(); }

  /// Times `launches` and the wait for them, and then reads `result` into `host`.
  template <class T>
  void measure(const cl::Buffer& result, std::vector<T>& host,
               const std::function<void()>& launches) {
    watch.measure([&] {
      launches();
      wait();
    });
    read(result, host);
  }

private:
  struct connection {
    explicit connection(side runtime) : context(find(runtime).value()), queue(context) {
      static constexpr char source[] = {
#embed "kernels.cl"
          , 0};
      program = cl::Program(context, source);
      // Intel's relaxed functions are too rough for three of the checks.
      program.build(runtime == side::pocl
                        ? "-cl-fast-relaxed-math"
                        : "-cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only");
    }

    cl::Context context;
    cl::CommandQueue queue;
    cl::Program program;
    std::map<std::string, cl::Kernel> kernels;
  };

  static connection& connection_to(side runtime) {
    // Never destroyed, since a runtime may end first.
    static auto& connections = *new std::map<side, connection>;
    return connections.try_emplace(runtime, runtime).first->second;
  }

  side runtime;
  connection& shared;
  stopwatch& watch;
};

} // namespace benchmark
