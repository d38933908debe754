/// \file
/// Runs the functions of kernels.ispc on OpenMP's threads.

#include "workloads/amp/black_scholes.h"
#include "workloads/amp/mandelbrot.h"
#include "workloads/amp/n_body.h"
#include "workloads/amp/naive_product.h"
#include "workloads/amp/tiled_product.h"

#include <algorithm>
#include <array>

/// The twins are built for this many gang sizes.
constexpr int gangs = 3;

#define ONE_FOR_EACH_GANG(name, ...)                                                               \
  extern "C" void name##_0(__VA_ARGS__), name##_1(__VA_ARGS__), name##_2(__VA_ARGS__);             \
  constexpr std::array<void (*)(__VA_ARGS__), gangs> name##_by_gang = {name##_0, name##_1, name##_2}

ONE_FOR_EACH_GANG(multiply_row, const float*, const float*, float*, int, int);
ONE_FOR_EACH_GANG(multiply_four_rows, const float*, const float*, float*, int, int);
ONE_FOR_EACH_GANG(attract, const void*, void*, int, float, int, int);
ONE_FOR_EACH_GANG(count_iterations, int*, int, float, float, float, int);
ONE_FOR_EACH_GANG(price, const float*, const float*, const float*, float*, float*, float, float,
                  int, int);

namespace benchmark {
namespace {

template <class Piece> void measure_pieces(stopwatch& watch, int count, int step, Piece piece) {
  watch.measure([&] {
#pragma omp parallel for schedule(dynamic)
    for (int begin = 0; begin < count; begin += step)
      piece(begin, std::min(count, begin + step));
  });
}

void run(naive_product::workload& w, int gang, stopwatch& watch) {
  measure_pieces(watch, w.order, 4, [&](int begin, int end) {
    for (int row = begin; row < end; ++row)
      multiply_row_by_gang[gang](w.a.data(), w.b.data(), w.c.data(), w.order, row);
  });
}

void run(tiled_product::workload& w, int gang, stopwatch& watch) {
  measure_pieces(watch, w.order, 4, [&](int top, int /*end*/) {
    multiply_four_rows_by_gang[gang](w.a.data(), w.b.data(), w.c.data(), w.order, top);
  });
}

void run(n_body::workload& w, int gang, stopwatch& watch) {
  measure_pieces(watch, w.pulled, 64, [&](int begin, int end) {
    attract_by_gang[gang](w.bodies.data(), w.accelerations.data(), w.count, n_body::softening,
                          begin, end);
  });
}

void run(mandelbrot::workload& w, int gang, stopwatch& watch) {
  measure_pieces(watch, w.side, 1, [&](int row, int /*end*/) {
    count_iterations_by_gang[gang](&w.iterations[row * w.side], w.side, mandelbrot::left,
                                   mandelbrot::top + row * w.pixel_size, w.pixel_size,
                                   mandelbrot::max_iterations);
  });
}

void run(black_scholes::workload& w, int gang, stopwatch& watch) {
  measure_pieces(watch, w.count, 1 << 15, [&](int begin, int end) {
    price_by_gang[gang](w.spots.data(), w.strikes.data(), w.years.data(), w.calls.data(),
                        w.puts.data(), black_scholes::rate, black_scholes::volatility, begin, end);
  });
}

template <class Workload> void enlist_twin(const char* name) {
  for (int gang = 0; gang < gangs; ++gang)
    add_runner<Workload>(name, side::ispc, [gang](Workload& w, const target&, stopwatch& watch) {
      run(w, gang, watch);
    });
}

bool enlist_twins() {
  enlist_twin<black_scholes::workload>("black_scholes");
  enlist_twin<mandelbrot::workload>("mandelbrot");
  enlist_twin<n_body::workload>("n_body");
  enlist_twin<naive_product::workload>("naive_product");
  enlist_twin<tiled_product::workload>("tiled_product");
  return true;
}

const bool are_enlisted = enlist_twins();

} // namespace
} // namespace benchmark
