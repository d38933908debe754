/// \file
/// The twin of amp.cpp.
#include "report.h"

__global__ void add_index(float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] += i;
}

int main() {
  std::vector<float> values(1 << 20, 2);
  const std::size_t bytes = values.size() * sizeof(float);
  float* copy = nullptr;
  cudaMalloc(&copy, bytes);
  cudaMemcpy(copy, values.data(), bytes, cudaMemcpyHostToDevice);
  add_index<<<values.size() / 256, 256>>>(copy);
  cudaMemcpy(values.data(), copy, bytes, cudaMemcpyDeviceToHost);
  return report(values);
}
