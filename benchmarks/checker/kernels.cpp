/// \file
/// Times the only launch of a kernel with its copies, or else the last one alone.

#include "workload.h"

#include <hc.hpp>

#include <map>

using namespace hc;
using namespace checker_cost;

namespace {

using source = array_view<const unsigned, 2>;
using target = array_view<unsigned, 2>;

void triad(const source& in, const target& out) {
  parallel_for_each(out.get_extent(), [=](index<2> i) [[hc]] { out[i] = 3 * in[i] + out[i]; });
}

/// The worst case for memory: each byte has a writer of its own.
void bytes(const source& in, const target& out) {
  parallel_for_each(extent<2>(out.get_extent()[0], 4 * width), [=](index<2> i) [[hc]] {
    const auto* const from = reinterpret_cast<const unsigned char*>(&in(i[0], 0));
    auto* const to = reinterpret_cast<unsigned char*>(&out(i[0], 0));
    to[i[1]] += 255 - from[i[1]];
  });
}

void stencil(const source& in, const target& out) {
  const int rows = out.get_extent()[0];
  parallel_for_each(out.get_extent(), [=](index<2> i) [[hc]] {
    const int y = i[0];
    const int x = i[1];
    if (y > 0 && y < rows - 1 && x > 0 && x < width - 1)
      out[i] = in(y - 1, x) + in(y + 1, x) + in(y, x - 1) + in(y, x + 1) - 4 * in[i];
  });
}

void product(const source& in, const target& out) {
  parallel_for_each(out.get_extent().tile(block, block), [=](tiled_index<2> t) [[hc]] {
    tile_static unsigned left[block][block];
    tile_static unsigned right[block][block];
    const int y = t.local[0];
    const int x = t.local[1];
    unsigned sum = 0;
    for (int start = 0; start < depth; start += block) {
      left[y][x] = in(t.global[0], start + x);
      right[y][x] = in(start + y, t.global[1]);
      t.barrier.wait();
      for (int k = 0; k < block; ++k)
        sum += left[y][k] * right[k][x];
      t.barrier.wait();
    }
    out[t.global] = sum;
  });
}

void reduction(const source& in, const target& out) {
  parallel_for_each(out.get_extent().tile(1, width), [=](tiled_index<2> t) [[hc]] {
    tile_static unsigned part[width];
    const int x = t.local[1];
    part[x] = in[t.global];
    for (int stride = width / 2; stride > 0; stride /= 2) {
      t.barrier.wait();
      if (x < stride)
        part[x] += part[x + stride];
    }
    if (x == 0)
      out[t.global] = part[0];
  });
}

void histogram(const source& in, const target& out) {
  parallel_for_each(out.get_extent().tile(1, width), [=](tiled_index<2> t) [[hc]] {
    tile_static unsigned bins[width];
    const int x = t.local[1];
    bins[x] = 0;
    t.barrier.wait();
    atomic_fetch_add(&bins[in[t.global]], 1U);
    t.barrier.wait();
    atomic_fetch_add(&out(0, x), bins[x]);
  });
}

} // namespace

int main(int count, char** arguments) {
  workload work(count, arguments);
  const std::map<std::string, void (*)(const source&, const target&)> kernels = {
      {"triad", triad},     {"bytes", bytes},         {"stencil", stencil},
      {"product", product}, {"reduction", reduction}, {"histogram", histogram}};
  const source in(work.rows, width, work.input);
  const target out(work.rows, width, work.output);
  accelerator_view queue = accelerator().get_default_view();
  double seconds = 0;
  for (int launch = 0; launch < work.launches; ++launch)
    seconds = workload::cpu_seconds([&] {
      kernels.at(work.name)(in, out);
      queue.wait();
      if (work.launches == 1)
        out.synchronize();
    });
  out.synchronize();
  work.print(seconds);
}
