/// \file
/// A channel of uneven quadrilaterals, numbered in no order within short runs, as a mesher does.

#pragma once

#include "workloads/workload.h"

namespace benchmark {

struct channel_mesh : basic_workload {
  static constexpr int faces = 4;
  static constexpr int wall = -1, far_field = -2; ///< What lies beyond a face on the rim.

  channel_mesh(scale size, const int (&widths)[4])
      : basic_workload(size), width(widths[static_cast<int>(size)]) {
    constexpr int run = 200;
    constexpr point corners[faces] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    constexpr point beyond[faces] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
    std::vector<int> numbers = generate(cells, [](int i) { return i; });
    for (int i = 0; i < cells; ++i)
      std::swap(numbers[i], numbers[i - random.below(i % run + 1)]);
    const auto cell_at = [&](int y, int x) {
      return y < 0 || y == width    ? wall
             : x < 0 || x == length ? far_field
                                    : numbers[y * length + x];
    };
    const std::vector<float> shifts = reals(2 * (width + 1) * (length + 1), -0.2f, 0.2f);
    for (int y = 0; y < width; ++y)
      for (int x = 0; x < length; ++x) {
        float xs[faces], ys[faces];
        for (int i = 0; i < faces; ++i) {
          const float* shift = &shifts[2 * ((y + corners[i].y) * (length + 1) + x + corners[i].x)];
          xs[i] = corners[i].x + shift[0], ys[i] = corners[i].y + shift[1];
        }
        for (int face = 0, cell = cell_at(y, x); face < faces; ++face) {
          const int i = face * cells + cell, end = (face + 1) % faces;
          neighbours[i] = cell_at(y + beyond[face].y, x + beyond[face].x);
          normals_x[i] = ys[end] - ys[face], normals_y[i] = xs[face] - xs[end];
          areas[cell] += (xs[face] * ys[end] - xs[end] * ys[face]) / 2;
        }
      }
  }

  int width, length = 3 * width, cells = width * length;
  /// Each face has a row. A normal points outwards, and is as long as its face.
  std::vector<int> neighbours = std::vector<int>(faces * cells);
  std::vector<float> normals_x = std::vector<float>(faces * cells), normals_y = normals_x;
  std::vector<float> areas = std::vector<float>(cells);
};

} // namespace benchmark
