#include "workloads/mandelbrot.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>
#include <complex>

namespace benchmark {
namespace {

struct iteration_range {
  int earliest, latest;
};

/// Near the set's boundary the count depends on rounding, such as whether a multiply-add is fused.
/// This follows the orbit in double precision, with a bound on how far one in single precision can
/// have drifted from it, and so finds every count that is right. Most pixels have only one.
iteration_range possible_counts(std::complex<double> c) {
  // Covers the rounding of c and of one step, while |z| is at most 2.
  constexpr double rounding = 16 * float_epsilon;

  int earliest = mandelbrot::max_iterations;
  std::complex<double> z;
  double drift = 0;
  for (int step = 0; step < mandelbrot::max_iterations; ++step) {
    const double radius = std::sqrt(std::norm(z));
    if (radius + drift + rounding > 2)
      earliest = std::min(earliest, step);
    if (radius - drift - rounding > 2)
      return {earliest, step};
    if (drift > 2)
      break;
    z = z * z + c;
    drift = (2 * radius + drift) * drift + rounding;
  }
  return {earliest, mandelbrot::max_iterations};
}

} // namespace

mandelbrot::mandelbrot(scale sizes)
    : side(size_for(sizes, 203, 1024, 8192)), pixel_size(3.0f / static_cast<float>(side)),
      iterations(std::size_t(side) * side) {}

std::string mandelbrot::size_text() const { return grid_text(side, side); }

void mandelbrot::poison_outputs() { std::ranges::fill(iterations, -1); }

void mandelbrot::verify() const {
  for (int pixel = 0; pixel < side * side; ++pixel)
    expect_between("iterations", pixel, iterations[pixel], 1, max_iterations);

  for (const int pixel : sample_indices(side * side, 1 << 17)) {
    const int row = pixel / side;
    const int column = pixel % side;
    const auto [earliest, latest] =
        possible_counts({left + column * double{pixel_size}, top + row * double{pixel_size}});
    expect_between("iterations", pixel, iterations[pixel], earliest, latest);
  }
}

} // namespace benchmark
