// Kernels that need no order among their lanes get no steps. Others get them where it matters.
// RUN: $hcc -cpu -O0 -Rpass-missed=hcamp -Xclang -verify -c $source -o code.o
// On AMD GPUs a step is only a fence, in a wavefront of 64.
// RUN: $hcc -DONLY_STEPS -march=x86-64-v2 --offload-arch=gfx1030 -c $source -o code.o
// RUN: ${source%/*}/../amd/extract code.o code
// RUN: llvm-readelf --notes code.gfx1030.hsaco | grep 'wavefront_size: 64'
// RUN: llvm-objdump -d code.gfx1030.hsaco | FileCheck $source --implicit-check-not=s_barrier
// CHECK: ds_write
// CHECK: ds_read
#include <hc.hpp>

using namespace hc;

template <class Kernel> void launch(array_view<int> data, Kernel kernel) {
  parallel_for_each(data.get_extent().tile(256),
                    [=](tiled_index<1> t) [[hc]] { kernel(t, t.local[0]); });
}

#ifndef ONLY_STEPS
void sound(array_view<int> data, array_view<float, 2> image, int size) {
  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    int* const cells = static_cast<int*>(get_dynamic_group_segment_base_pointer());
    for (int i = me; i < size; i += t.tile_dim[0])
      cells[i] = data[i];
    for (int half = size / 2; half > 0; half /= 2) {
      t.barrier.wait();
      if (me < half)
        cells[me] += cells[me + half];
    }
    if (me == 0)
      data[t.tile] = cells[0];
  });

  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    tile_static int keys[256];
    keys[me] = data[t.global];
    for (int distance = size; distance > 0; distance /= 2) {
      t.barrier.wait();
      if (const int partner = me ^ distance; partner > me && keys[me] > keys[partner])
        std::swap(keys[me], keys[partner]);
    }
    t.barrier.wait();
    data[t.global] = keys[me];
  });

  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    tile_static int sums[2][256];
    int side = 0;
    sums[0][me] = data[t.global];
    for (int distance = 1; distance < size; distance *= 2, side = 1 - side) {
      t.barrier.wait();
      sums[1 - side][me] = sums[side][me] + (me >= distance ? sums[side][me - distance] : 0);
    }
    data[t.global] = sums[side][me];
  });

  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    tile_static int sums[256];
    sums[me] = data[t.global];
    for (int stride = size / 4; stride > 0; stride /= 2) {
      t.barrier.wait();
      if (const int left = (me + 1) * 2 * stride - 1; left + stride < size)
        sums[left + stride] += sums[left];
    }
    t.barrier.wait();
    data[t.global] = sums[me];
  });

  // Loops on atomics that end by themselves are no waits.
  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    tile_static int bins[256];
    bins[me] = 0;
    t.barrier.wait();
    for (int next = 0; (next = atomic_fetch_inc(&data[0])) < size;)
      atomic_fetch_add(&bins[data[next] & 255], 1);
    t.barrier.wait();
    for (int seen = 0; !atomic_compare_exchange(&data[1], &seen, seen * bins[me]);) {
    }
    for (int seen = 1; seen < size && !atomic_compare_exchange(&data[2], &seen, seen * 3);) {
    }
    // A search is no wait, although either bound may stay as it is.
    int low = 0;
    for (int high = size; high > low + 1;)
      if (const int middle = (low + high) / 2; data[middle] <= me)
        low = middle;
      else
        high = middle;
    atomic_fetch_add(&data[3], low);
  });

  parallel_for_each(image.get_extent().tile(16, 16), [=](tiled_index<2> t) [[hc]] {
    tile_static float patch[18][18];
    for (int i = t.local[0] * 16 + t.local[1]; i < 18 * 18; i += 256)
      patch[i / 18][i % 18] = image(i / 18, i % 18);
    t.barrier.wait();
    patch[t.local[0]][t.local[1]] *= 2;
    t.barrier.wait();
    image[t.global] = patch[t.local[1]][t.local[0]];
  });

  // A wider tile would need steps.
  const tiled_extent<2> squares = image.get_extent().tile(16, 16);
  parallel_for_each(squares, [=](tiled_index<2> t) [[hc]] {
    tile_static float cells[16 * 17];
    float& own = cells[t.local[0] * 17 + t.local[1]];
    own = image[t.global];
    if (t.local[1] == 15)
      (&own)[1] = 0;
    t.barrier.wait();
    image[t.global] = own + (&own)[1];
  });

  launch(data, [=](tiled_index<1>, int) [[hc]] {
    // expected-remark@+1 {{this loop may wait for a thread of its tile}}
    while (atomic_exchange(&data[0], 1) != 0) {
    }
    ++data[1];
    atomic_exchange(&data[0], 0);
  });
}

void neighbours_at_a_stride(array_view<int> data, int size) {
  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    tile_static int cells[256];
    for (int stride = size; stride > 0; stride /= 2) {
      t.barrier.wait();
      cells[me * 2 * stride] = me;
      // expected-remark@+1 {{the lanes of a wavefront wait for each other here}}
      data[t.global] += cells[(me + 1) * 2 * stride];
    }
  });
}

void changed_tile(array_view<int, 2> data) {
  tiled_extent<2> domain = data.get_extent().tile(2, 16);
  domain.tile_dim[1] = 32;
  parallel_for_each(domain, [=](tiled_index<2> t) [[hc]] {
    tile_static int cells[48];
    cells[t.local[0] * 16 + t.local[1]] = 0;
    t.barrier.wait();
    // expected-remark@+1 {{the lanes of a wavefront wait for each other here}}
    cells[t.local[0] * 16 + t.local[1]] += data[t.global];
  });
}
#endif

void in_step(array_view<int> data) {
  launch(data, [=](tiled_index<1> t, int me) [[hc]] {
    tile_static int cells[256];
    cells[me] = data[t.global];
    cells[me] += 1;
    // expected-remark@+1 {{the lanes of a wavefront wait for each other here}}
    data[t.global] = cells[me ^ 1];
  });
}
