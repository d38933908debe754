/// \file
/// Runs the functions of kernels.ispc on OpenMP's threads.

#include "workloads/black_scholes.h"
#include "workloads/mandelbrot.h"
#include "workloads/matrix_product.h"
#include "workloads/n_body.h"

#include <algorithm>
#include <array>

#define ONE_FOR_EACH_GANG(name, ...)                                                               \
  extern "C" void name##_0(__VA_ARGS__), name##_1(__VA_ARGS__), name##_2(__VA_ARGS__);             \
  constexpr std::array<void (*)(__VA_ARGS__), benchmark::ispc_gangs> name##_by_gang = {            \
      name##_0, name##_1, name##_2}

ONE_FOR_EACH_GANG(multiply_row, const float*, const float*, float*, int, int);
ONE_FOR_EACH_GANG(multiply_four_rows, const float*, const float*, float*, int, int);
ONE_FOR_EACH_GANG(attract, const void*, void*, int, float, int, int);
ONE_FOR_EACH_GANG(count_iterations, int*, int, float, float, float, int);
ONE_FOR_EACH_GANG(price, const float*, const float*, const float*, float*, float*, float, float,
                  int, int);

namespace benchmark {
namespace {

template <class Piece> void measure_pieces(stopwatch& watch, int count, int step, Piece run) {
  watch.measure([&] {
#pragma omp parallel for schedule(dynamic)
    for (int begin = 0; begin < count; begin += step)
      run(begin, std::min(count, begin + step));
  });
}

} // namespace

void run_ispc(naive_product& workload, int gang, stopwatch& watch) {
  measure_pieces(watch, workload.order, 4, [&](int begin, int end) {
    for (int row = begin; row < end; ++row)
      multiply_row_by_gang[gang](workload.a.data(), workload.b.data(), workload.c.data(),
                                 workload.order, row);
  });
}

void run_ispc(tiled_product& workload, int gang, stopwatch& watch) {
  measure_pieces(watch, workload.order, 4, [&](int top, int /*end*/) {
    multiply_four_rows_by_gang[gang](workload.a.data(), workload.b.data(), workload.c.data(),
                                     workload.order, top);
  });
}

void run_ispc(n_body& workload, int gang, stopwatch& watch) {
  measure_pieces(watch, workload.count, 64, [&](int begin, int end) {
    attract_by_gang[gang](workload.bodies.data(), workload.accelerations.data(), workload.count,
                          n_body::softening, begin, end);
  });
}

void run_ispc(mandelbrot& workload, int gang, stopwatch& watch) {
  measure_pieces(watch, workload.side, 1, [&](int row, int /*end*/) {
    count_iterations_by_gang[gang](&workload.iterations[row * workload.side], workload.side,
                                   mandelbrot::left, mandelbrot::top + row * workload.pixel_size,
                                   workload.pixel_size, mandelbrot::max_iterations);
  });
}

void run_ispc(black_scholes& workload, int gang, stopwatch& watch) {
  measure_pieces(watch, workload.count, 1 << 15, [&](int begin, int end) {
    price_by_gang[gang](workload.spots.data(), workload.strikes.data(), workload.years.data(),
                        workload.calls.data(), workload.puts.data(), black_scholes::rate,
                        black_scholes::volatility, begin, end);
  });
}

} // namespace benchmark
