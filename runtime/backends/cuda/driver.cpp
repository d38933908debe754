#include "backends/cuda/driver.h"

#include "support/error.h"

#include <dlfcn.h>

namespace hcamp::detail::cuda {
namespace {

driver_api load_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw error(HCAMP_UNSUPPORTED, "NVIDIA's driver cannot be loaded (", dlerror(),
                "). For NVIDIA GPUs, install it; no CUDA toolkit is needed.");
  const auto bind = [library]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr)
      throw error(HCAMP_UNSUPPORTED, "NVIDIA's driver lacks ", name, ". Install a newer one.");
  };

  driver_api api{};
  bind(api.init, "cuInit");
  bind(api.error_name, "cuGetErrorName");
  bind(api.error_text, "cuGetErrorString");
  bind(api.device_count, "cuDeviceGetCount");
  bind(api.device_get, "cuDeviceGet");
  bind(api.device_name, "cuDeviceGetName");
  bind(api.device_memory, "cuDeviceTotalMem_v2");
  bind(api.device_get_attribute, "cuDeviceGetAttribute");
  bind(api.retain_primary_context, "cuDevicePrimaryCtxRetain");
  bind(api.current_context, "cuCtxGetCurrent");
  bind(api.set_context, "cuCtxSetCurrent");
  bind(api.allocate, "cuMemAlloc_v2");
  bind(api.deallocate, "cuMemFree_v2");
  bind(api.allocate_pinned, "cuMemHostAlloc");
  bind(api.deallocate_pinned, "cuMemFreeHost");
  bind(api.pin, "cuMemHostRegister_v2");
  bind(api.unpin, "cuMemHostUnregister");
  bind(api.find_alias, "cuMemHostGetDevicePointer_v2");
  bind(api.can_access_peer, "cuDeviceCanAccessPeer");
  bind(api.enable_peer_access, "cuCtxEnablePeerAccess");
  bind(api.pointer_attributes, "cuPointerGetAttributes");
  bind(api.copy, "cuMemcpyAsync");
  bind(api.copy_pitched, "cuMemcpy2DAsync_v2");
  bind(api.create_stream, "cuStreamCreate");
  bind(api.destroy_stream, "cuStreamDestroy_v2");
  bind(api.wait_for_stream, "cuStreamSynchronize");
  bind(api.stream_wait_for_event, "cuStreamWaitEvent");
  bind(api.create_event, "cuEventCreate");
  bind(api.destroy_event, "cuEventDestroy_v2");
  bind(api.record_event, "cuEventRecord");
  bind(api.query_event, "cuEventQuery");
  bind(api.wait_for_event, "cuEventSynchronize");
  bind(api.elapsed_milliseconds, "cuEventElapsedTime");
  bind(api.create_graph, "cuGraphCreate");
  bind(api.destroy_graph, "cuGraphDestroy");
  bind(api.add_kernel_node, "cuGraphAddKernelNode");
  bind(api.instantiate_graph, "cuGraphInstantiate_v2");
  bind(api.destroy_runnable_graph, "cuGraphExecDestroy");
  bind(api.set_kernel_node, "cuGraphExecKernelNodeSetParams");
  bind(api.launch_graph, "cuGraphLaunch");
  bind(api.create_texture, "cuTexObjectCreate");
  bind(api.destroy_texture, "cuTexObjectDestroy");
  bind(api.load_module, "cuModuleLoadDataEx");
  bind(api.unload_module, "cuModuleUnload");
  bind(api.find_function, "cuModuleGetFunction");
  bind(api.set_function_attribute, "cuFuncSetAttribute");
  bind(api.launch, "cuLaunchKernel");
  return api;
}

} // namespace

const driver_api& driver() {
  static const driver_api api = load_driver();
  return api;
}

std::string describe(result code) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (driver().error_name(code, &name) != success || driver().error_text(code, &text) != success)
    return concat("CUDA error ", code);
  return concat(text, " (", name, ")");
}

} // namespace hcamp::detail::cuda
