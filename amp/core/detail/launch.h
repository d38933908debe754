/// \file
/// The launch path of both dialects, and the template by which the plugin finds kernels.
#pragma once

#include <hcamp/core/detail/exceptions.h>
#include <hcamp/core/detail/thread_index.h>
#include <hcamp/runtime.h>

#include <type_traits>

namespace hcamp {
namespace detail {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-internal"
#pragma clang diagnostic ignored "-Wundefined-func-template"
#pragma clang diagnostic ignored "-Wc++17-extensions"

#ifdef __HCC_AMP__
constexpr bool may_omit_index = false;
#else
constexpr bool may_omit_index = true;
#endif

template <class Kernel, class Signature, class = void> struct is_kernel_for : std::false_type {};
template <class Kernel, class... Index>
struct is_kernel_for<Kernel, void(Index...),
                     decltype(void(std::declval<Kernel&>()(std::declval<Index&>()...)))>
    : std::true_type {};

/// Each instantiation is one kernel. TileX is the tile size of the last index; unused axes have 1.
/// Hidden, like all that names it, or one library's launch could run another library's kernel.
template <class Kernel, class Index, int Rank, int TileX, int TileY, int TileZ>
struct __attribute__((annotate("hcamp.kernel"), visibility("hidden"))) kernel_of {
  /// The plugin supplies the body.
  static const hcamp_kernel* hcamp_descriptor();

  HCAMP_AMP __attribute__((used)) static void hcamp_entry(const Kernel& kernel,
                                                          const hcamp_grid& grid) {
    // A variable, because hc kernels often take their index by non-const reference.
    Index position = thread_index<Index, Rank, TileX, TileY, TileZ>::of(grid);
    constexpr bool takes_index = is_kernel_for<const Kernel, void(Index)>::value;
    constexpr bool takes_nothing = may_omit_index && is_kernel_for<const Kernel, void()>::value;
    constexpr bool is_mutable = is_kernel_for<Kernel, void(Index)>::value;
    if constexpr (takes_index)
      kernel(position);
    else if constexpr (takes_nothing)
      kernel();
    else if constexpr (is_mutable) {
      // Each thread changes a copy of its own. The bytes suffice, as they did to get here.
      alignas(Kernel) unsigned char own[sizeof(Kernel)];
      __builtin_memcpy(own, static_cast<const void*>(__builtin_addressof(kernel)), sizeof own);
      (*reinterpret_cast<Kernel*>(own))(position);
    } else
      static_assert(takes_index,
                    "a kernel needs a public operator() that takes the launch's index: "
                    "index<N> for an extent<N>, or the tiled_index of a tiled_extent");
  }
};

/// The arguments of a launch other than its kernel.
struct launch_domain {
  hcamp_dialect dialect;
  hcamp_queue* queue;
  const std::int32_t* extent;
  const std::int32_t* tile;
  std::uint32_t dynamic_tile_bytes;
};

template <class Index, int Rank, int TileX, int TileY, int TileZ, class Kernel>
__attribute__((visibility("hidden"))) void
launch_kernel(const launch_domain& domain, const Kernel& kernel, hcamp_event** event) {
  static_assert(std::is_class<Kernel>::value, "a kernel must be a lambda or a function object");
  const hcamp_launch_info info = {
      sizeof info,
      domain.dialect,
      kernel_of<Kernel, Index, Rank, TileX, TileY, TileZ>::hcamp_descriptor(),
      __builtin_addressof(kernel),
      domain.queue,
      domain.extent,
      domain.tile,
      Rank,
      domain.dynamic_tile_bytes};
  throw_if_failed(hcamp_launch(&info, event));
}

#pragma clang diagnostic pop

} // namespace detail
} // namespace hcamp
