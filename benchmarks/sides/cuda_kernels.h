/// \file
/// Lets nvcc read a workload's kernels as plain CUDA, so that a twin is the same kernel with the
/// same tiles. A view is a raw pointer with its extents, a tile is a block, and each thread of a
/// launch is one CUDA thread. Nothing of hcamp takes part.

#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#define SHARED __host__ __device__ inline
#define KERNEL(...) __device__(__VA_ARGS__)
#define tile_static __shared__

namespace benchmark {
inline namespace with_cuda {

template <int Rank> struct index {
  int values[Rank];

  SHARED int operator[](int axis) const { return values[axis]; }
  SHARED int& operator[](int axis) { return values[axis]; }
};

template <int Rank> struct tiled_extent {
  index<Rank> threads, tile;

  /// Every grid is rounded up to whole blocks.
  tiled_extent pad() const { return *this; }
};

template <int Rank> struct extent : index<Rank> {
  template <class... Ints> explicit extent(Ints... sizes) : index<Rank>{{sizes...}} {}

  template <int First, int... Rest> tiled_extent<Rank> tile() const { return tile(First, Rest...); }
  template <class... Ints> tiled_extent<Rank> tile(int first, Ints... rest) const {
    return {*this, {{first, rest...}}};
  }
};

struct tile_barrier {
  __device__ void wait() const { __syncthreads(); }
};

template <int Rank> struct thread_place {
  index<Rank> global, local, tile, tile_origin;
  tile_barrier barrier;
};

#ifdef BENCHMARK_HC
template <int Rank> using tiled_index = thread_place<Rank>;
#else
template <int... Tile> using tiled_index = thread_place<sizeof...(Tile)>;
#endif

template <class T, int Rank = 1> struct array_view {
  T* data;
  with_cuda::extent<Rank> extent;

  SHARED const with_cuda::extent<Rank>& get_extent() const { return extent; }

  // With a reference, nvcc fails to unroll a loop that changes one axis of an index.
  __device__ T& operator[](index<Rank> at) const {
    int offset = at[0];
    for (int axis = 1; axis < Rank; ++axis)
      offset = offset * extent[axis] + at[axis];
    return data[offset];
  }
  __device__ T& operator[](int at) const { return data[at]; }
  template <class... Ints> __device__ T& operator()(Ints... at) const {
    return (*this)[index<Rank>{{at...}}];
  }

  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  operator array_view<U, Rank>() const {
    return {data, extent};
  }
};

/// The last axis is CUDA's x.
template <int Rank> __device__ index<Rank> as_index(uint3 place) {
  const unsigned axes[] = {place.x, place.y, place.z};
  index<Rank> result;
  for (int axis = 0; axis < Rank; ++axis)
    result[axis] = static_cast<int>(axes[Rank - 1 - axis]);
  return result;
}

template <int Rank> dim3 as_dim3(const index<Rank>& sizes) {
  unsigned axes[] = {1, 1, 1};
  for (int axis = 0; axis < Rank; ++axis)
    axes[Rank - 1 - axis] = sizes[axis];
  return {axes[0], axes[1], axes[2]};
}

template <int Rank> __device__ thread_place<Rank> this_thread() {
  thread_place<Rank> place{{}, as_index<Rank>(threadIdx), as_index<Rank>(blockIdx), {}, {}};
  for (int axis = 0; axis < Rank; ++axis) {
    place.tile_origin[axis] = place.tile[axis] * as_index<Rank>(blockDim)[axis];
    place.global[axis] = place.tile_origin[axis] + place.local[axis];
  }
  return place;
}

template <int Rank, class Kernel> __global__ void run_tiled(Kernel kernel) {
  kernel(this_thread<Rank>());
}

template <int Rank, class Kernel> __global__ void run_untiled(index<Rank> threads, Kernel kernel) {
  const index<Rank> own = this_thread<Rank>().global;
  for (int axis = 0; axis < Rank; ++axis)
    if (own[axis] >= threads[axis])
      return;
  kernel(own);
}

inline dim3 blocks_for(dim3 threads, dim3 block) {
  return {(threads.x + block.x - 1) / block.x, (threads.y + block.y - 1) / block.y,
          (threads.z + block.z - 1) / block.z};
}

template <int Rank, class Kernel>
void parallel_for_each(cudaStream_t queue, const tiled_extent<Rank>& domain, Kernel kernel) {
  const dim3 block = as_dim3(domain.tile);
  run_tiled<Rank><<<blocks_for(as_dim3(domain.threads), block), block, 0, queue>>>(kernel);
}

/// An untiled launch names no block shape. Its twin has blocks of 256 threads.
template <int Rank, class Kernel>
void parallel_for_each(cudaStream_t queue, const extent<Rank>& domain, Kernel kernel) {
  const dim3 block = Rank == 1 ? dim3(256) : dim3(32, 8);
  run_untiled<Rank><<<blocks_for(as_dim3(domain), block), block, 0, queue>>>(domain, kernel);
}

template <class T> __device__ T atomic_fetch_add(T* to, T value) { return atomicAdd(to, value); }

__device__ inline bool atomic_compare_exchange(int* to, int* expected, int value) {
  const int wanted = *expected;
  *expected = atomicCAS(to, wanted, value);
  return *expected == wanted;
}

/// A warp stands for a wavefront.
constexpr int wave_size = 32;

namespace hc {
template <class T> __device__ T __shfl(T value, int lane) { return __shfl_sync(~0U, value, lane); }
template <class T> __device__ T __shfl_down(T value, int distance) {
  return __shfl_down_sync(~0U, value, distance);
}
template <class T> __device__ T __shfl_xor(T value, int mask) {
  return __shfl_xor_sync(~0U, value, mask);
}
__device__ inline unsigned __ballot(int vote) { return __ballot_sync(~0U, vote); }
__device__ inline int __popcount_u32_b64(unsigned ballot) { return __popc(ballot); }
} // namespace hc

namespace direct3d {
__device__ inline int clamp(int x, int low, int high) { return min(max(x, low), high); }
} // namespace direct3d

/// What --use_fast_math makes of each function. The host's pass needs only their names.
namespace fast_math {
#ifdef __CUDA_ARCH__
SHARED float cos(float x) { return __cosf(x); }
SHARED float exp(float x) { return __expf(x); }
SHARED float fabs(float x) { return fabsf(x); }
SHARED float log(float x) { return __logf(x); }
SHARED float sin(float x) { return __sinf(x); }
SHARED float rsqrt(float x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
SHARED float sqrt(float x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#else
using ::cos, ::exp, ::fabs, ::log, ::rsqrt, ::sin, ::sqrt;
#endif
} // namespace fast_math

} // namespace with_cuda
} // namespace benchmark
