#include "workloads/ray_tracer.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"
#include "workloads/ray_tracing.h"

#include <algorithm>

namespace benchmark {

ray_tracer::ray_tracer(scale sizes)
    : side(size_for(sizes, 101, 768, 4096)), spheres(32), image(std::size_t(side) * side) {
  input_generator random;
  for (sphere& ball : spheres)
    ball = {random.real(-4, 4), random.real(-4, 4), random.real(7, 12), random.real(0.4f, 1.1f),
            random.real(0, 1),  random.real(0, 1),  random.real(0, 1),  random.real(0, 0.7f)};
}

std::string ray_tracer::size_text() const { return grid_text(side, side); }

void ray_tracer::poison_outputs() {
  std::ranges::fill(image, pixel_colour{float_poison, float_poison, float_poison});
}

void ray_tracer::verify() const {
  for (int pixel = 0; pixel < side * side; ++pixel)
    expect_between("brightness", pixel, image[pixel].red + image[pixel].green + image[pixel].blue,
                   0, 4);

  // Whether a ray that grazes a sphere hits it depends on rounding.
  const std::vector<int> sample = sample_indices(side * side, 1 << 15);
  const auto differing = std::ranges::count_if(sample, [&](int pixel) {
    const pixel_colour expected = trace_pixel<double>(spheres, static_cast<int>(spheres.size()),
                                                      pixel / side, pixel % side, side);
    return std::abs(image[pixel].red - expected.red) +
               std::abs(image[pixel].green - expected.green) +
               std::abs(image[pixel].blue - expected.blue) >
           0.005f;
  });
  expect_between("share of differing pixels", 0,
                 static_cast<double>(differing) / static_cast<double>(sample.size()), 0, 0.002);
}

} // namespace benchmark
