/// \file
/// The part of NVIDIA's driver API that hcamp uses, declared here so that building needs no
/// CUDA toolkit.
#pragma once

#include "backends/cuda/driver_textures.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace hcamp::detail::cuda {

using result = int;
constexpr result success = 0;
constexpr result out_of_memory = 2;
constexpr result unsupported_ptx_version = 222;
constexpr result not_ready = 600;
constexpr result peer_access_already_enabled = 704;

using context_handle = struct opaque_context*;
using stream_handle = struct opaque_stream*;
using event_handle = struct opaque_event*;
using module_handle = struct opaque_module*;
using function_handle = struct opaque_function*;
using graph_handle = struct opaque_graph*;
using node_handle = struct opaque_node*;
using runnable_graph_handle = struct opaque_runnable_graph*;

enum class device_attribute : int {
  shared_bytes = 8,
  multiprocessors = 16,
  major = 75,
  minor = 76,
  uses_host_addresses = 91, ///< CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM
  shared_bytes_on_request = 97
};
enum class pointer_attribute : int {
  memory_type = 2,
  allocation = 7,
  is_managed = 8,
  device_ordinal = 9
};
enum class function_attribute : int { max_dynamic_shared_bytes = 8 };
enum class jit_option : int { error_log = 5, error_log_bytes = 6 };
enum class memory_type : unsigned { unknown = 0, host = 1, device = 2, unified = 4 };

constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_with_timing = 0;
constexpr unsigned event_without_timing = 2;
/// For both cuMemHostAlloc and cuMemHostRegister.
constexpr unsigned host_memory_portable_and_mapped = 3;

/// CUDA_MEMCPY2D.
struct pitched_copy {
  struct side {
    std::size_t x = 0;
    std::size_t y = 0;
    memory_type type = memory_type::unified;
    const void* host = nullptr;
    const void* unified_address = nullptr;
    void* array = nullptr;
    std::size_t pitch = 0;
  };

  side from;
  side to;
  std::size_t row_bytes = 0;
  std::size_t rows = 0;
};

/// The first form of CUDA_KERNEL_NODE_PARAMS.
struct kernel_node {
  function_handle entry;
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned shared_bytes;
  void** parameters;
  void** extra = nullptr;
};

/// Device addresses are pointers here: with unified addressing they are passed the same way.
struct driver_api {
  result (*init)(unsigned);
  result (*error_name)(result, const char**);
  result (*error_text)(result, const char**);
  result (*device_count)(int*);
  result (*device_get)(int*, int);
  result (*device_name)(char*, int, int);
  result (*device_memory)(std::size_t*, int);
  result (*device_get_attribute)(int*, device_attribute, int);
  result (*retain_primary_context)(context_handle*, int);
  result (*current_context)(context_handle*);
  result (*set_context)(context_handle);
  result (*allocate)(std::byte**, std::size_t);
  result (*deallocate)(std::byte*);
  result (*allocate_pinned)(std::byte**, std::size_t, unsigned);
  result (*deallocate_pinned)(std::byte*);
  result (*pin)(std::byte*, std::size_t, unsigned);
  result (*unpin)(std::byte*);
  result (*find_alias)(std::byte**, std::byte*, unsigned);
  result (*can_access_peer)(int*, int, int);
  result (*enable_peer_access)(context_handle, unsigned);
  result (*pointer_attributes)(unsigned, const pointer_attribute*, void**, const void*);
  result (*copy)(void*, const void*, std::size_t, stream_handle);
  result (*copy_pitched)(const pitched_copy*, stream_handle);
  result (*create_stream)(stream_handle*, unsigned);
  result (*destroy_stream)(stream_handle);
  result (*wait_for_stream)(stream_handle);
  result (*stream_wait_for_event)(stream_handle, event_handle, unsigned);
  result (*create_event)(event_handle*, unsigned);
  result (*destroy_event)(event_handle);
  result (*record_event)(event_handle, stream_handle);
  result (*query_event)(event_handle);
  result (*wait_for_event)(event_handle);
  result (*elapsed_milliseconds)(float*, event_handle, event_handle);
  result (*create_graph)(graph_handle*, unsigned);
  result (*destroy_graph)(graph_handle);
  result (*add_kernel_node)(node_handle*, graph_handle, const node_handle*, std::size_t,
                            const kernel_node*);
  result (*instantiate_graph)(runnable_graph_handle*, graph_handle, node_handle*, char*,
                              std::size_t);
  result (*destroy_runnable_graph)(runnable_graph_handle);
  result (*set_kernel_node)(runnable_graph_handle, node_handle, const kernel_node*);
  result (*launch_graph)(runnable_graph_handle, stream_handle);
  result (*create_texture)(texture_handle*, const texture_memory*, const texture_sampler*,
                           const void*);
  result (*destroy_texture)(texture_handle);
  result (*load_module)(module_handle*, const void*, unsigned, jit_option*, void**);
  result (*unload_module)(module_handle);
  result (*find_function)(function_handle*, module_handle, const char*);
  result (*set_function_attribute)(function_handle, function_attribute, int);
  result (*launch)(function_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, stream_handle, void**, void**);
};

/// Loads libcuda on first use. Throws, with the reason, if it is missing or too old.
const driver_api& driver();

std::string describe(result code);

} // namespace hcamp::detail::cuda
