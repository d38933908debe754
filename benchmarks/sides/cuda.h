/// \file
/// The side that nvcc builds: the `device` of hcamp.h, on the CUDA runtime.

#pragma once

#include "harness/catalogue.h"
#include "sides/cuda_kernels.h"
#include "sides/timed_device.h"

#include <stdexcept>

#define BENCHMARK_KERNELS

namespace benchmark {
inline namespace with_cuda {

constexpr side this_side = side::cuda;

inline void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

class device : public timed_device<device> {
public:
  device(const target& where, stopwatch& watch) : timed_device(watch) {
    check(cudaSetDevice(where.cuda_device));
  }

  template <class T, class... Ints> auto read(const std::vector<T>& host, Ints... extents) {
    const auto view = copy_of(host, extents...);
    return array_view<const T, sizeof...(Ints) ? sizeof...(Ints) : 1>{view.data, view.extent};
  }

  /// Outputs are copied in too, so that their poison reaches the GPU.
  template <class T, class... Ints> auto write(std::vector<T>& host, Ints... extents) {
    const auto view = copy_of(host, extents...);
    afterwards([&host, view] {
      check(cudaMemcpy(host.data(), view.data, host.size() * sizeof(T), cudaMemcpyDeviceToHost));
    });
    return view;
  }

  template <class T, class... Ints> array_view<T, sizeof...(Ints)> scratch(Ints... extents) {
    T* data = nullptr;
    check(cudaMalloc(&data, (sizeof(T) * ... * extents)));
    keep({data, cudaFree});
    return {data, extent<sizeof...(Ints)>(extents...)};
  }

  template <class T> T fetch(const array_view<T>& view) {
    T first;
    check(cudaMemcpy(&first, view.data, sizeof(T), cudaMemcpyDeviceToHost));
    return first;
  }

  void wait() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

  void keep(std::shared_ptr<void> resource) { resources.push_back(std::move(resource)); }

  cudaStream_t queue = nullptr;

private:
  template <class T, class... Ints> auto copy_of(const std::vector<T>& host, Ints... extents) {
    if constexpr (sizeof...(Ints) == 0) {
      return copy_of(host, static_cast<int>(host.size()));
    } else {
      const auto view = scratch<T>(extents...);
      check(cudaMemcpy(view.data, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
      return view;
    }
  }

  std::vector<std::shared_ptr<void>> resources;
};

} // namespace with_cuda
} // namespace benchmark
