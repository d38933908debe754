#include "harness/catalogue.h"

#include "workloads/black_scholes.h"
#include "workloads/histogram.h"
#include "workloads/launches.h"
#include "workloads/mandelbrot.h"
#include "workloads/matrix_product.h"
#include "workloads/n_body.h"
#include "workloads/reduction.h"
#include "workloads/round_trip.h"
#include "workloads/stencil.h"
#include "workloads/transpose.h"
#include "workloads/triad.h"

namespace benchmark {

std::span<const catalogue_entry> catalogue() {
  static constexpr catalogue_entry entries[] = {
      {"triad", category::kernel, compare<triad>},
      {"stencil", category::kernel, compare<stencil>},
      {"naive_product", category::kernel, compare<naive_product>},
      {"tiled_product", category::kernel, compare<tiled_product>},
      {"n_body", category::kernel, compare<n_body>},
      {"reduction", category::kernel, compare<reduction>},
      {"histogram", category::kernel, compare<histogram>},
      {"mandelbrot", category::kernel, compare<mandelbrot>},
      {"black_scholes", category::kernel, compare<black_scholes>},
      {"transpose", category::kernel, compare<transpose>},
      {"launch_and_wait", category::overhead, compare<launch_and_wait>},
      {"back_to_back", category::overhead, compare<back_to_back>},
      {"round_trip", category::overhead, compare<round_trip>},
  };
  return entries;
}

} // namespace benchmark
