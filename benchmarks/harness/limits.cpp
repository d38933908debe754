#include "harness/limits.h"

#include <dlfcn.h>

namespace benchmark {

std::optional<gpu_limits> gpu_limits::of(int cuda_device) {
  enum attribute {
    kilohertz = 13,
    multiprocessors = 16,
    memory_kilohertz = 36,
    bus_bits = 37,
    major = 75,
    minor = 76
  };
  // hcamp has loaded and started the driver.
  const auto ask = reinterpret_cast<int (*)(int*, attribute, int)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuDeviceGetAttribute"));
  const auto value = [&](attribute which) -> double {
    int answer = 0;
    ask(&answer, which, cuda_device);
    return answer;
  };
  const int lanes = value(major) == 7 || (value(major) < 9 && value(minor) == 0) ? 64 : 128;
  const gpu_limits peaks{2 * 1000 * value(memory_kilohertz) * value(bus_bits) / 8,
                         1000 * value(kilohertz) * value(multiprocessors) * lanes};
  return peaks.bytes > 0 && peaks.operations > 0 ? std::optional(peaks) : std::nullopt;
}

} // namespace benchmark
