#include "workloads/black_scholes.h"

#include "cuda/device.cuh"

namespace benchmark {
namespace {

constexpr float rate = black_scholes::rate;
constexpr float volatility = black_scholes::volatility;

__device__ float normal_cdf(float x) {
  const float t = 1.0f / (1.0f + 0.2316419f * fabsf(x));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * expf(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

__global__ void price(const float* spots, const float* strikes, const float* years, float* calls,
                      float* puts, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  const float spot = spots[i];
  const float strike = strikes[i];
  const float term = years[i];
  const float deviation = volatility * sqrtf(term);
  const float d1 =
      (logf(spot / strike) + (rate + 0.5f * volatility * volatility) * term) / deviation;
  const float n1 = normal_cdf(d1);
  const float n2 = normal_cdf(d1 - deviation);
  const float present_strike = strike * expf(-rate * term);
  calls[i] = spot * n1 - present_strike * n2;
  puts[i] = present_strike * (1.0f - n2) - spot * (1.0f - n1);
}

} // namespace

void run_cuda(black_scholes& workload, int device, stopwatch& watch) {
  check(cudaSetDevice(device));
  const device_array<float> spots(workload.spots), strikes(workload.strikes), years(workload.years);
  const device_array<float> calls(workload.calls), puts(workload.puts);

  watch.measure([&] {
    price<<<blocks_for(workload.count), block_size>>>(spots.data(), strikes.data(), years.data(),
                                                      calls.data(), puts.data(), workload.count);
    wait_for_device();
  });
  calls.copy_to(workload.calls.data());
  puts.copy_to(workload.puts.data());
}

} // namespace benchmark
