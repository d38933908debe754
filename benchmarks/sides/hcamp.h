/// \file
/// The side that hcc builds, in either dialect.

#pragma once

#include "harness/catalogue.h"
#include "sides/timed_device.h"

#ifdef BENCHMARK_HC
#include <hc.hpp>
#include <hc_math.hpp>
#define KERNEL(...) (__VA_ARGS__) [[hc]]
#else
#include <amp.h>
#include <amp_math.h>
#define KERNEL(...) (__VA_ARGS__) restrict(amp)
#endif

#define BENCHMARK_KERNELS
#define SHARED inline __attribute__((cpu, hc))

namespace benchmark {

// The namespaces keep the linker from merging the functions of two builds.
#if defined(BENCHMARK_HC) && defined(BENCHMARK_UNCHECKED)
inline namespace unchecked_hc {
#elif defined(BENCHMARK_HC)
inline namespace checked_hc {
#elif defined(BENCHMARK_UNCHECKED)
inline namespace unchecked_amp {
#else
inline namespace checked_amp {
#endif

#ifdef BENCHMARK_UNCHECKED
constexpr side this_side = side::unchecked;
#else
constexpr side this_side = side::hcamp;
#endif

#ifdef BENCHMARK_HC
namespace dialect = hc;
constexpr int wave_size = 64;
#else
namespace dialect = concurrency;
namespace direct3d = concurrency::direct3d;
#endif

namespace fast_math = dialect::fast_math;
using dialect::array_view, dialect::extent, dialect::index, dialect::tiled_index;
using dialect::atomic_compare_exchange, dialect::atomic_fetch_add, dialect::parallel_for_each;

/// Gives a workload its views and its queue. A view without extents has rank 1.
class device : public timed_device<device> {
public:
  device(const target& where, stopwatch& watch)
      : timed_device(watch),
        queue(dialect::accelerator(std::wstring(where.path.begin(), where.path.end()))
                  .get_default_view()) {}

  template <class T, class... Ints> auto read(const std::vector<T>& host, Ints... extents) {
    return view_of(host.data(), host.size(), extents...);
  }

  /// `measure` brings the result back to `host`.
  template <class T, class... Ints> auto write(std::vector<T>& host, Ints... extents) {
    auto view = view_of(host.data(), host.size(), extents...);
    afterwards([view] { view.synchronize(); });
    return view;
  }

  template <class T, class... Ints> array_view<T, sizeof...(Ints)> scratch(Ints... extents) {
    count_bytes((sizeof(T) * ... * extents));
    return array_view<T, sizeof...(Ints)>(extents...);
  }

  /// Waits, and reads the first element on the host.
  template <class T> T fetch(const array_view<T>& view) { return array_view<const T>(view)[0]; }

  void wait() { queue.wait(); }
  void count_bytes(std::size_t bytes) { watch.data_bytes += bytes; }

  dialect::accelerator_view queue;

private:
  template <class T, class... Ints> auto view_of(T* data, std::size_t count, Ints... extents) {
    count_bytes(count * sizeof(T));
    if constexpr (sizeof...(Ints) == 0)
      return array_view<T>(static_cast<int>(count), data);
    else
      return array_view<T, sizeof...(Ints)>(extents..., data);
  }
};

} // namespace checked_amp
} // namespace benchmark
