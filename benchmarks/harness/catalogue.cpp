#include "harness/catalogue.h"

#include "workloads/bitonic_sort.h"
#include "workloads/black_scholes.h"
#include "workloads/convolution.h"
#include "workloads/histogram.h"
#include "workloads/launches.h"
#include "workloads/mandelbrot.h"
#include "workloads/matrix_product.h"
#include "workloads/n_body.h"
#include "workloads/ray_tracer.h"
#include "workloads/reduction.h"
#include "workloads/round_trip.h"
#include "workloads/scan.h"
#include "workloads/sparse_product.h"
#include "workloads/stencil.h"
#include "workloads/stencil_3d.h"
#include "workloads/transpose.h"
#include "workloads/triad.h"

namespace benchmark {

std::span<const catalogue_entry> catalogue() {
  static constexpr catalogue_entry entries[] = {
      {"triad", category::classic, compare<triad>},
      {"stencil", category::classic, compare<stencil>},
      {"naive_product", category::classic, compare<naive_product>},
      {"tiled_product", category::classic, compare<tiled_product>},
      {"n_body", category::classic, compare<n_body>},
      {"reduction", category::classic, compare<reduction>},
      {"histogram", category::classic, compare<histogram>},
      {"mandelbrot", category::classic, compare<mandelbrot>},
      {"black_scholes", category::classic, compare<black_scholes>},
      {"transpose", category::classic, compare<transpose>},
      {"scan", category::further, compare<scan>},
      {"bitonic_sort", category::further, compare<bitonic_sort>},
      {"convolution", category::further, compare<convolution>},
      {"sparse_product", category::further, compare<sparse_product>},
      {"ray_tracer", category::further, compare<ray_tracer>},
      {"stencil_3d", category::further, compare<stencil_3d>},
      {"launch_and_wait", category::overhead, compare<launch_and_wait>},
      {"back_to_back", category::overhead, compare<back_to_back>},
      {"round_trip", category::overhead, compare<round_trip>},
      {"device_copy", category::overhead, compare<device_copy>},
  };
  return entries;
}

} // namespace benchmark
