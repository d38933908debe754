/// \file
/// The little of the CUDA runtime that the twins use, with errors as exceptions.

#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

namespace benchmark {

inline void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

inline void wait_for_device() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

// An untiled C++ AMP launch names no block shape. Its twin has blocks of 256 threads.
constexpr int block_size = 256;
constexpr dim3 block_shape(32, 8);

inline unsigned blocks_for(int count) { return (count + block_size - 1) / block_size; }

inline dim3 blocks_for(int rows, int columns) {
  return {(columns + block_shape.x - 1) / block_shape.x,
          (rows + block_shape.y - 1) / block_shape.y};
}

template <class T> class device_array {
public:
  explicit device_array(std::size_t count) : count(count) {
    T* allocation = nullptr;
    check(cudaMalloc(&allocation, count * sizeof(T)));
    memory.reset(allocation);
  }

  /// Outputs start this way too, so that their poison reaches the device.
  explicit device_array(const std::vector<T>& host) : device_array(host.size()) {
    copy_from(host.data());
  }

  T* data() const { return memory.get(); }
  int size() const { return static_cast<int>(count); }

  void copy_from(const T* host) {
    check(cudaMemcpy(data(), host, count * sizeof(T), cudaMemcpyHostToDevice));
  }

  void copy_to(T* host) const {
    check(cudaMemcpy(host, data(), count * sizeof(T), cudaMemcpyDeviceToHost));
  }

private:
  struct deleter {
    void operator()(T* allocation) const { cudaFree(allocation); }
  };

  std::size_t count;
  std::unique_ptr<T, deleter> memory;
};

} // namespace benchmark
