/// \file
/// A libcuda.so.1 with one GPU, which interprets PTX. All work is done before its call returns.
#include "launch.h"
#include "texture.h"

#include "backends/cuda/driver.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace {

namespace cuda = hcamp::detail::cuda;
using cuda::result;
using cuda::success;
using ptx::memory_type;
using ptx::word;

constexpr result invalid_value = 1;
constexpr result invalid_ptx = 218;
constexpr result not_found = 500;
constexpr result launch_failed = 719;
constexpr std::size_t memory_bytes = std::size_t{4} << 30;

struct device {
  std::mutex mutex;
  ptx::global_memory memory;
  word clock = 0; ///< Counts instructions, so that timings repeat.
};

/// Static destructors free memory too.
device& gpu = *new device;

template <class Work> result attempt(result failure, Work work) try {
  const std::lock_guard lock(gpu.mutex);
  work();
  return success;
} catch (const std::exception& cause) {
  std::fprintf(stderr, "emulated GPU: %s\n", cause.what());
  return failure;
}

result add(void* start, std::size_t bytes, memory_type type) {
  return attempt(cuda::out_of_memory, [&] { gpu.memory.add(start, bytes, type); });
}

result remove(const void* start) {
  return attempt(not_found, [&] { gpu.memory.remove(start); });
}

result allocate(void** start, std::size_t bytes, memory_type type) {
  constexpr std::size_t alignment = 256;
  if (bytes > memory_bytes || posix_memalign(start, alignment, bytes) != 0)
    return cuda::out_of_memory;
  if (type == memory_type::device)
    std::memset(*start, 0xcd, bytes);
  return add(*start, bytes, type);
}

result deallocate(void* start) {
  const result code = remove(start);
  std::free(start);
  return code;
}

template <class T> result give(T* place, std::type_identity_t<T> value) {
  *place = value;
  return success;
}

} // namespace

extern "C" {

result cuInit() { return success; }
result cuGetErrorName(result, const char** name) { return give(name, "CUDA_ERROR"); }
result cuGetErrorString(result, const char** text) { return give(text, "see standard error"); }
result cuDeviceGetCount(int* count) { return give(count, 1); }
result cuDeviceGet(int* handle) { return give(handle, 0); }
result cuDeviceTotalMem_v2(std::size_t* bytes) { return give(bytes, memory_bytes); }
result cuDeviceGetName(char* name, int room) {
  std::snprintf(name, room, "Emulated GPU");
  return success;
}
result cuDeviceGetAttribute(int* value, cuda::device_attribute which) {
  using enum cuda::device_attribute;
  static const std::map<cuda::device_attribute, int> known = {{shared_bytes, 48 << 10},
                                                              {shared_bytes_on_request, 96 << 10},
                                                              {multiprocessors, 2},
                                                              {major, 7},
                                                              {uses_host_addresses, 1}};
  return give(value, known.contains(which) ? known.at(which) : 0);
}

result cuDevicePrimaryCtxRetain(void** context) { return give(context, &gpu); }
result cuCtxGetCurrent(void** context) { return give(context, &gpu); }
result cuCtxSetCurrent() { return success; }
result cuDeviceCanAccessPeer(int* answer) { return give(answer, 0); }
result cuCtxEnablePeerAccess() { return not_found; }

result cuMemAlloc_v2(void** start, std::size_t bytes) {
  return allocate(start, bytes, memory_type::device);
}
result cuMemHostAlloc(void** start, std::size_t bytes) {
  return allocate(start, bytes, memory_type::host);
}
result cuMemFree_v2(void* start) { return deallocate(start); }
result cuMemFreeHost(void* start) { return deallocate(start); }
result cuMemHostRegister_v2(void* start, std::size_t bytes) {
  return add(start, bytes, memory_type::host);
}
result cuMemHostUnregister(void* start) { return remove(start); }
result cuMemHostGetDevicePointer_v2(void** alias, void* address) { return give(alias, address); }
result cuPointerGetAttributes(unsigned count, const cuda::pointer_attribute* wanted,
                              unsigned** answers, word address) {
  return attempt(not_found, [&] {
    const auto type = static_cast<unsigned>(gpu.memory.type_at(address, 1));
    for (unsigned number = 0; number < count; ++number)
      *answers[number] = wanted[number] == cuda::pointer_attribute::memory_type ? type : 0;
  });
}

result cuMemcpyAsync(void* to, const void* from, std::size_t bytes) {
  std::memmove(to, from, bytes);
  return success;
}
result cuMemcpy2DAsync_v2(const cuda::pitched_copy* copy) {
  const auto row_of = [](const cuda::pitched_copy::side& side, std::size_t row) {
    const void* const start =
        side.type == cuda::memory_type::host ? side.host : side.unified_address;
    return static_cast<char*>(const_cast<void*>(start)) + (side.y + row) * side.pitch + side.x;
  };
  for (std::size_t row = 0; row < copy->rows; ++row)
    std::memmove(row_of(copy->to, row), row_of(copy->from, row), copy->row_bytes);
  return success;
}

result cuStreamCreate(char** stream) { return give(stream, new char); }
result cuStreamDestroy_v2(const char* stream) {
  delete stream;
  return success;
}
result cuStreamSynchronize() { return success; }
result cuStreamWaitEvent() { return success; }
result cuEventCreate(word** event) { return give(event, new word()); }
result cuEventDestroy_v2(const word* event) {
  delete event;
  return success;
}
result cuEventRecord(word* event) {
  return attempt(not_found, [&] { *event = gpu.clock; });
}
result cuEventQuery() { return success; }
result cuEventSynchronize() { return success; }
result cuEventElapsedTime(float* milliseconds, const word* start, const word* end) {
  return give(milliseconds, static_cast<float>(*end - *start) / 1e6F);
}

result cuTexObjectCreate(ptx::texture** object, const cuda::texture_memory* texels,
                         const cuda::texture_sampler* sampler) {
  *object = ptx::texture::make(*texels, *sampler);
  return *object != nullptr ? success : invalid_value;
}
result cuTexObjectDestroy(const ptx::texture* object) {
  delete object;
  return success;
}

result cuModuleLoadDataEx(ptx::program** module, const char* text) {
  return attempt(invalid_ptx, [&] {
    *module = new ptx::program(text);
    for (const std::vector<std::byte>& variable : (*module)->globals)
      gpu.memory.add(variable.data(), variable.size(), memory_type::device);
  });
}
result cuModuleUnload(const ptx::program* module) {
  return attempt(not_found, [&] {
    for (const std::vector<std::byte>& variable : module->globals)
      gpu.memory.remove(variable.data());
    delete module;
  });
}
result cuModuleGetFunction(const ptx::entry** kernel, const ptx::program* module,
                           const char* name) {
  return attempt(not_found, [&] { *kernel = &module->entries.at(name); });
}
result cuFuncSetAttribute() { return success; }
result cuLaunchKernel(const ptx::entry* kernel, unsigned x, unsigned y, unsigned z, unsigned width,
                      unsigned height, unsigned depth, unsigned shared_bytes, void*,
                      void** parameters) {
  return attempt(launch_failed, [&] {
    ptx::launch(*kernel, {{x, y, z}, {width, height, depth}, shared_bytes}, parameters[0],
                gpu.memory, gpu.clock);
  });
}
}
