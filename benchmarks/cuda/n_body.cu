#include "workloads/n_body.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr int tile_size = n_body::tile_size;

__global__ void attract(const body* bodies, acceleration* accelerations, int count) {
  __shared__ body others[tile_size];
  const int local = threadIdx.x;
  const int i = blockIdx.x * tile_size + local;
  const body self = bodies[i];

  acceleration total = {0, 0, 0};
  for (int start = 0; start < count; start += tile_size) {
    others[local] = bodies[start + local];
    __syncthreads();
    for (int k = 0; k < tile_size; ++k) {
      const float dx = others[k].x - self.x;
      const float dy = others[k].y - self.y;
      const float dz = others[k].z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + n_body::softening);
      const float strength = others[k].mass * inverse * inverse * inverse;
      total.x += strength * dx;
      total.y += strength * dy;
      total.z += strength * dz;
    }
    __syncthreads();
  }
  accelerations[i] = total;
}

} // namespace

void run_cuda(n_body& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<body> bodies(workload.bodies);
  const device_array<acceleration> accelerations(workload.accelerations);

  watch.measure([&] {
    attract<<<workload.count / tile_size, tile_size>>>(bodies.data(), accelerations.data(),
                                                       workload.count);
    wait_for_device();
  });
  accelerations.copy_to(workload.accelerations.data());
}

} // namespace benchmark
