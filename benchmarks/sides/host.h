/// \file
/// The sides that an ordinary compiler builds: the references and the OpenMP twins.

#pragma once

#include "harness/catalogue.h"

#include <cmath>

// A call would keep a simd loop scalar.
#define SHARED inline __attribute__((always_inline))

namespace benchmark {

namespace fast_math {
using std::cos, std::exp, std::fabs, std::log, std::sin, std::sqrt;
template <class Real> SHARED Real rsqrt(Real x) { return 1 / std::sqrt(x); }
} // namespace fast_math

#ifdef _OPENMP

template <class Workload, category Kind> static void enlist(const char* name) {
  // A twin that takes the stopwatch says itself what is timed.
  if constexpr (requires(Workload& w, stopwatch& watch) { run_openmp(w, watch); })
    add_plain_runner(name, side::openmp, [](basic_workload& w, const target&, stopwatch& watch) {
      run_openmp(static_cast<Workload&>(w), watch);
    });
  else if constexpr (Kind != category::call || requires(Workload& w) { run_openmp(w); })
    add_plain_runner(name, side::openmp, [](basic_workload& w, const target&, stopwatch& watch) {
      watch.measure([&] { run_openmp(static_cast<Workload&>(w)); });
    });
}

enum class edges { clamp, wrap };

/// Calls `visit(left, x, right)` for a row. The ends are peeled, so that the rest is a simd loop.
template <class Visit> [[gnu::flatten]] void along_row(int columns, edges kind, Visit visit) {
  const int last = columns - 1;
  visit(kind == edges::wrap ? last : 0, 0, 1);
#pragma omp simd
  for (int x = 1; x < last; ++x)
    visit(x - 1, x, x + 1);
  visit(last - 1, last, kind == edges::wrap ? 0 : last);
}

template <class T> void copy_in_parallel(const std::vector<T>& from, std::vector<T>& to, int row) {
#pragma omp parallel for
  for (std::size_t start = 0; start < from.size(); start += row)
    std::copy_n(&from[start], row, &to[start]);
}

#else

template <class Workload, category Kind> static void enlist(const char* name) {
  catalogue_entry& entry = catalogue()[name];
  entry.kind = Kind;
  entry.make = [](scale size) -> std::unique_ptr<basic_workload> {
    return std::make_unique<Workload>(size);
  };
}

#endif

} // namespace benchmark
