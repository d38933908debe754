/// \file
/// Gives each point to its nearest centre. Each feature of the points has a row of its own.

#pragma once

#include "sides/amp.h"

namespace benchmark::k_means {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(3001, 30'000, 1'600'000, 8'000'000), features = 8, clusters = 12;
  std::vector<float> points = reals(features * count, 0, 1),
                     centres = reals(clusters * features, 0, 1);
  std::vector<int>& members = output<int>(count);

  void verify() const override {
    for (const int i : sample(count)) {
      std::vector<double> distances(clusters);
      for (int k = 0; k < clusters * features; ++k) {
        const double offset = double{points[k % features * count + i]} - centres[k];
        distances[k / features] += offset * offset;
      }
      expect_between("members", i, members[i], 0, clusters - 1);
      expect_near("distance of members", i, distances[members[i]],
                  *std::min_element(distances.begin(), distances.end()), 1e-6);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int features = w.features, clusters = w.clusters;
  const auto points = on.read(w.points, features, w.count),
             centres = on.read(w.centres, clusters, features);
  const auto members = on.write(w.members);
  on.measure([&] {
    parallel_for_each(on.queue, members.extent, [=] KERNEL(index<1> i) {
      int nearest = -1;
      float least = 1e30f;
      for (int cluster = 0; cluster < clusters; ++cluster) {
        float distance = 0;
        for (int f = 0; f < features; ++f)
          distance +=
              (points(f, i[0]) - centres(cluster, f)) * (points(f, i[0]) - centres(cluster, f));
        if (distance < least) {
          least = distance;
          nearest = cluster;
        }
      }
      members[i] = nearest;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 64;
#pragma omp parallel for
  for (int next = 0; next < w.count; next += group) {
    const int first = std::min(next, w.count - group);
    float least[group];
    int nearest[group] = {};
    std::fill_n(least, group, 1e30f);
    for (int cluster = 0; cluster < w.clusters; ++cluster) {
      float distances[group] = {};
      for (int f = 0; f < w.features; ++f) {
        const float *values = &w.points[f * w.count + first],
                    centre = w.centres[cluster * w.features + f];
#pragma omp simd
        for (int i = 0; i < group; ++i)
          distances[i] += (values[i] - centre) * (values[i] - centre);
      }
#pragma omp simd
      for (int i = 0; i < group; ++i) {
        nearest[i] = distances[i] < least[i] ? cluster : nearest[i];
        least[i] = lesser(least[i], distances[i]);
      }
    }
    std::copy(nearest + (next - first), nearest + group, &w.members[next]);
  }
}

#endif

} // namespace benchmark::k_means
