/// \file
/// A stable sort of records by a comparison of the program's own. Every side copies them first.

#pragma once

#include "calls/algorithms/peers.h"

namespace benchmark::algorithm_merge_sort {

struct record {
  int key;
  int origin;
};

struct by_key {
  SHARED bool operator()(const record& a, const record& b) const { return a.key < b.key; }
};

struct workload : algorithm_workload {
  explicit workload(scale size) : algorithm_workload(size, 1 << 22, 1 << 24) {}

  std::vector<record> records =
      generate(count, [&](int i) { return record{random.below(count), i}; });
  std::vector<record>& sorted = output<record>(count);

  void verify() const override {
    const auto rank = [&](int i) { return 1.0 * sorted[i].key * count + sorted[i].origin; };
    for (int i = 0; i < count; ++i) {
      expect_between("origin", i, sorted[i].origin, 0, count - 1);
      expect_equal("key", i, sorted[i].key, records[sorted[i].origin].key);
      expect_between("rank", i, rank(i), i == 0 ? 0 : rank(i - 1) + 1, 1.0 * count * count);
    }
  }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto records = on.read(w.records);
  const auto sorted = on.write(w.sorted);
  on.measure([&] {
    assign(on, records, sorted);
    hcamp::sort(on.queue, sorted, by_key());
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const record* records = on.read(w.records).data;
  record* sorted = on.write(w.sorted).data;
  kept_storage storage(on);
  on.measure([&] {
    thrust::copy_n(storage.policy(), records, w.count, sorted);
    thrust::stable_sort(storage.policy(), sorted, sorted + w.count, by_key());
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  std::copy(par_unseq, w.records.begin(), w.records.end(), w.sorted.begin());
  std::stable_sort(par_unseq, w.sorted.begin(), w.sorted.end(), by_key());
}

inline void run_gnu_parallel(workload& w) {
  std::copy(w.records.begin(), w.records.end(), w.sorted.begin());
  __gnu_parallel::stable_sort(w.sorted.begin(), w.sorted.end(), by_key());
}

#endif

} // namespace benchmark::algorithm_merge_sort
