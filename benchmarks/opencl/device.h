/// \file
/// PoCL's CPU device, with the kernels of kernels.cl.

#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <map>
#include <stdexcept>

namespace benchmark {

class opencl_device {
public:
  static opencl_device& instance() {
    static opencl_device& only = *new opencl_device;
    return only;
  }

  template <class T> cl::Buffer copy_of(const std::vector<T>& host) {
    return {context, CL_MEM_COPY_HOST_PTR, host.size() * sizeof(T), const_cast<T*>(host.data())};
  }
  /// For `count` floats or ints.
  cl::Buffer space_for(std::size_t count) { return {context, CL_MEM_READ_WRITE, count * 4}; }

  template <class T> void read(const cl::Buffer& buffer, std::vector<T>& host) {
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, host.size() * sizeof(T), host.data());
  }

  /// With a null `tile`, PoCL chooses one.
  template <class... Arguments>
  void launch(const std::string& name, const cl::NDRange& domain, const cl::NDRange& tile,
              const Arguments&... arguments) {
    cl::Kernel& kernel = kernels.try_emplace(name, program, name.c_str()).first->second;
    unsigned position = 0;
    (kernel.setArg(position++, arguments), ...);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, domain, tile);
  }

  void wait() { queue.finish(); }

private:
  static cl::Device find_pocl() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms)
      if (platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language") {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
        return devices.at(0);
      }
    throw std::runtime_error("OpenCL's loader does not list PoCL");
  }

  opencl_device() : context(find_pocl()), queue(context) {
    static constexpr char source[] = {
#embed "kernels.cl"
        , 0};
    program = cl::Program(context, source);
    program.build("-cl-fast-relaxed-math");
  }

  cl::Context context;
  cl::CommandQueue queue;
  cl::Program program;
  std::map<std::string, cl::Kernel> kernels;
};

} // namespace benchmark
