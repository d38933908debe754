// Each kind of fault in C++ AMP, beside its corrected twin. Any report that no line expects fails.
// RUN: $hcc -std=c++amp --check-kernels -Wall -Wextra -Werror $source -o cases
// RUN: ./cases 2>&1 | FileCheck --implicit-check-not=hcamp: $source
// RUN: HCAMP_CHECK=same-value not --crash ./cases changed_flag 2>flag
// RUN: grep -q "data race on global memory: write to element 0 of 'changed'" flag
// RUN: HCAMP_CHECK=no-texture-bounds not ./cases texel 2>texel
// RUN: grep -q "not true: has_failed" texel
// RUN: HCAMP_CHECK=everything not --crash ./cases changed_flag 2>unknown
// RUN: grep -q 'HCAMP_CHECK holds "everything"' unknown
// RUN: CPPAMP_DEFAULT_ACCELERATOR=simd ./cases between_tiles 2>&1 | grep -c "data race" | grep -x 1

#include "cases.h"

#include <amp.h>
#include <amp_graphics.h>
#include <amp_math.h>

using namespace concurrency;

struct ones {
  explicit ones(int size) : host(size, 1), view(size, host) {}
  std::vector<int> host;
  array_view<int> view;
};

#define VIEW(name, size)                                                                           \
  ones name##_data(size);                                                                          \
  const array_view<int> name = name##_data.view

SOUND(default_accelerator) { EXPECT(accelerator().device_path == L"ref"); }

// Indices

TWINS(index_in_one_dimension) {
  VIEW(storage, 48);
  const array_view<int, 2> grid = storage.view_as(extent<2>(6, 8));
  parallel_for_each(extent<1>(5), [=](index<1> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}amp_faults.cpp:[[@LINE+4]]: out-of-bounds write to 'grid': index (0, 8) is outside the extent (6, 8)
    // CHECK-NEXT: in thread 0
    // CHECK-NEXT: at {{.*}}amp_faults.cpp:[[@LINE+2]] in the kernel
    // CHECK-NEXT: cure:
    grid(i[0], wrong ? 8 : 7) = 2;
  });
  EXPECT(storage[7] == 2);
}

TWINS(index_relative_to_section) {
  VIEW(whole, 100);
  const array_view<int> middle = whole.section(10, 20);
  parallel_for_each(middle.extent, [=](index<1> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds read of 'middle': index -1 is outside the extent 20
    middle[i] = middle[i[0] == 0 && wrong ? -1 : i[0]];
  });
}

TWINS(index_of_array) {
  array<float, 3> cube(2, 3, 4);
  parallel_for_each(cube.extent, [=, &cube](index<3> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+2]]: out-of-bounds write to 'cube': index (0, 3, 0) is outside the extent (2, 3, 4)
    // CHECK-NEXT: in thread (0, 2, 0)
    cube[i + index<3>(0, wrong, 0)] = 1;
  });
}

TWINS(projection_and_kernel_section) {
  VIEW(storage, 16);
  const array_view<int, 2> matrix = storage.view_as(extent<2>(4, 4));
  parallel_for_each(extent<1>(3), [=](index<1> i) restrict(amp) {
    if (i[0] == 0) {
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds projection of 'matrix': index 4 is outside the extent 4
      matrix[3 + wrong][0] = 0;
    } else if (i[0] == 1) {
      const array_view<int> row = matrix[1];
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'row' (from 'matrix'): index 4 is outside the extent 4
      row[3 + wrong] = 0;
    } else {
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds section of 'matrix': origin (2, 2) with extent (1, 3) reaches outside the extent (4, 4)
      matrix.section(2, 2, 1, 2 + wrong)(0, 0) = 0;
    }
  });
}

static int neighbour(const array_view<const int>& line, int place) restrict(amp) {
  return line[place + 1];
}

struct difference {
  int operator()(const array_view<const int>& values, int place) const restrict(amp) {
    return neighbour(values, place) - values[place];
  }
};

TWINS(call_chain) {
  VIEW(heights, 64);
  VIEW(slopes, 64);
  parallel_for_each(slopes.extent.tile<16>(), [=](tiled_index<16> t) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE-13]]: out-of-bounds read of 'line' (from 'heights'): index 64
    // CHECK-NEXT: in thread 15 of tile 3 (global index 63)
    // CHECK-NEXT: at {{.*}}:[[@LINE-15]] in neighbour()
    // CHECK-NEXT: called from {{.*}}:[[@LINE-11]] in difference::operator()
    // CHECK-NEXT: called from {{.*}}:[[@LINE+2]] in the kernel
    if (wrong || t.global[0] < 63)
      slopes[t.global] = difference()(heights, t.global[0]);
  });
}

TWINS(chosen_element) {
  VIEW(storage, 32);
  const array_view<int, 2> table = storage.view_as(extent<2>(4, 8));
  parallel_for_each(extent<1>(1), [=](index<1> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'table': index (0, 8)
    (i[0] == 0 ? table(0, 7 + wrong) : table(9, 9)) = 3;
  });
}

TWINS(pointer_into_view) {
  VIEW(values, 10);
  parallel_for_each(extent<1>(1), [=](index<1>) restrict(amp) {
    for (int* next = &values[0]; next != &values[10] + wrong; ++next)
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'next' (from 'values'): index 10 is outside its 10 elements
      *next = 5;
  });
}

TWINS(texel) {
  graphics::texture<int, 2> image(4, 6);
  parallel_for_each(image.extent, [=, &image](index<2> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to the texture 'image': index (0, 6) is outside the extent (4, 6)
    image.set(i + index<2>(0, wrong), 1);
  });
}

struct filter {
  int weights[3];
  int scale;
};

TWINS(tile_local_and_member_arrays) {
  VIEW(out, 16);
  const filter blur = {{1, 2, 1}, 4};
  parallel_for_each(out.extent.tile<4>(), [=](tiled_index<4> t) restrict(amp) {
    tile_static int block[4][4];
    int partial[4] = {};
    const int lane = t.local[0];
    const auto beyond = [=](int tile) { return wrong && t.tile[0] == tile ? 1 : 0; };
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to tile_static 'block': index (0, 4) is outside the extent (4, 4)
    block[lane][3 + beyond(0)] = 1;
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'partial': index 4 is outside the extent 4
    partial[lane + beyond(1)] = 1;
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds read of 'blur.weights': index 3 is outside the extent 3
    out[t.global] = blur.weights[2 + beyond(2)];
    int* const cursor = lane % 2 == 0 ? partial : block[lane];
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'cursor': index -1 is outside its 4 elements
    cursor[lane == 0 ? -beyond(3) : lane] = 2;
  });
}

// Races

TWINS(reader_runs_first) {
  VIEW(values, 64);
  parallel_for_each(values.extent.tile<32>(), [=](tiled_index<32> t) restrict(amp) {
    tile_static int shared[32];
    // CHECK: hcamp: {{.*}}:[[@LINE+6]]: data race on tile memory: write to element 31 of tile_static 'shared' (extent 32)
    // CHECK-NEXT: in thread 31 of tile 0
    // CHECK-NEXT: at
    // CHECK-NEXT: conflicts with the read at {{.*}}:[[@LINE+6]] in thread 0 of tile 0
    // CHECK-NEXT: at
    // CHECK-NEXT: cure: put a barrier
    shared[t.local[0]] = t.global[0];
    if (!wrong)
      t.barrier.wait();
    values[t.global] = shared[31];
  });
  EXPECT(values[0] == 31 && values[63] == 63);
}

TWINS(next_iteration_overwrites) {
  VIEW(sums, 16);
  parallel_for_each(sums.view_as(extent<2>(4, 4)).extent.tile<2, 2>(), [=](tiled_index<2, 2> t) restrict(amp) {
    tile_static int block[2][2];
    int sum = 0;
    for (int step = 0; step < 3; ++step) {
      // CHECK: hcamp: {{.*}}:[[@LINE+2]]: data race on tile memory: write to element (0, 1) of tile_static 'block' (extent (2, 2))
      // CHECK-NEXT: in thread (0, 1) of tile (0, 0)
      block[t.local[0]][t.local[1]] = step;
      t.barrier.wait();
      sum += block[t.local[0]][1];
      if (!wrong)
        t.barrier.wait();
    }
    sums[t.global[0] * 4 + t.global[1]] = sum;
  });
  EXPECT(sums[15] == 3);
}

TWINS(lost_update) {
  VIEW(total, 1);
  parallel_for_each(extent<1>(1000), [=](index<1>) restrict(amp) {
    if (wrong)
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: read of element 0 of 'total'
      total[0] += 1;
    else
      atomic_fetch_add(&total[0], 1);
  });
  EXPECT(total[0] == 1001);
}

TWINS(between_tiles) {
  VIEW(values, 64);
  VIEW(out, 64);
  parallel_for_each(values.extent.tile<16>(), [=](tiled_index<16> t) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+5]]: data race on global memory: write to element 16 of 'values'
    // CHECK-NEXT: in thread 0 of tile 1
    // CHECK: conflicts with the read at {{.*}}:[[@LINE+5]] in thread 15 of tile 0
    // CHECK: cure: only threads of one tile
    // Within a tile, the barrier orders global memory too.
    values[t.global] = t.global[0];
    t.barrier.wait();
    out[t.global] = values[wrong ? (t.global[0] + 1) % 64 : t.global[0] ^ 1];
  });
}

TWINS(counter_cleared_by_one_tile) {
  VIEW(count, 1);
  parallel_for_each(extent<1>(32).tile<16>(), [=](tiled_index<16> t) restrict(amp) {
    if (wrong && t.global[0] == 0)
      count[0] = 0;
    t.barrier.wait();
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: atomic update of element 0 of 'count'
    atomic_fetch_inc(&count[0]);
  });
}

TWINS(read_of_unfinished_histogram) {
  VIEW(out, 8);
  parallel_for_each(out.extent.tile<8>(), [=](tiled_index<8> t) restrict(amp) {
    tile_static int bins[8];
    bins[t.local[0]] = 0;
    t.barrier.wait();
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on tile memory: atomic update of element 0 of tile_static 'bins'
    atomic_fetch_inc(&bins[0]);
    if (!wrong)
      t.barrier.wait();
    out[t.global] = bins[t.local[0]];
  });
  EXPECT(out[0] == 8);
}

TWINS(changed_flag) {
  VIEW(changed, 1);
  parallel_for_each(extent<1>(100), [=](index<1> i) restrict(amp) {
    for (int repeat = 0; repeat < 2; ++repeat)
      // CHECK: hcamp: {{.*}}:[[@LINE+2]]: data race on global memory: write to element 0 of 'changed'
      // CHECK-NEXT: in thread 70
      changed[0] = wrong && i[0] == 70 ? 8 : 7;
  });
}

TWINS(same_value_only_at_the_end) {
  VIEW(state, 1);
  parallel_for_each(extent<1>(2), [=](index<1> i) restrict(amp) {
    if (wrong && i[0] == 0)
      state[0] = 5;
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: write to element 0 of 'state'
    state[0] = 7;
  });
}

TWINS(result_handed_to_the_last_tile) {
  VIEW(parts, 4);
  VIEW(arrivals, 1);
  VIEW(total, 1);
  parallel_for_each(extent<1>(32).tile<8>(), [=](tiled_index<8> t) restrict(amp) {
    tile_static int turn;
    if (t.local[0] == 0) {
      parts[t.tile] = t.tile[0];
      if (!wrong)
        global_memory_fence(t.barrier);
      turn = atomic_fetch_inc(&arrivals[0]);
    }
    t.barrier.wait();
    if (turn == 4 && t.local[0] < 4)
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: read of element 0 of 'parts'
      atomic_fetch_add(&total[0], parts[t.local]);
  });
  EXPECT(total[0] == 7);
}

SOUND(compare_and_exchange_loop) {
  VIEW(product, 1);
  parallel_for_each(extent<1>(10), [=](index<1>) restrict(amp) {
    int seen = product[0];
    while (!atomic_compare_exchange(&product[0], &seen, seen * 2)) {
    }
  });
  EXPECT(product[0] == 1024);
}

TWINS(result_of_math_function) {
  std::vector<float> host(8);
  const array_view<float> whole(8, host);
  parallel_for_each(whole.extent, [=](index<1> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: write to element 0 of 'whole'
    precise_math::modf(i[0] + 0.5F, &whole[wrong ? 0 : i[0]]);
  });
}

// Barriers

TWINS(early_return) {
  VIEW(values, 50);
  parallel_for_each(values.extent.tile<16>().pad(), [=](tiled_index<16> t) restrict(amp) {
    const bool is_inside = values.extent.contains(t.global);
    if (wrong && !is_inside)
      return;
    // CHECK: hcamp: {{.*}}:[[@LINE+3]]: divergent barrier: only 2 of the tile's 16 threads reach it
    // CHECK-NEXT: in thread 0 of tile 3
    // CHECK: while thread 2 of tile 3 (global index 50) has returned
    t.barrier.wait();
    if (is_inside)
      values[t.global] = 0;
  });
}

TWINS(barrier_in_each_branch) {
  parallel_for_each(extent<1>(64).tile<16>(), [=](tiled_index<16> t) restrict(amp) {
    if ((wrong ? t.local[0] : t.tile[0]) < 2)
      // CHECK: hcamp: {{.*}}:[[@LINE+3]]: divergent barrier: only 2 of the tile's 16 threads
      // CHECK: while thread 2 of tile 0 (global index 2) waits at another barrier
      // CHECK-NEXT: at {{.*}}:[[@LINE+3]] in the kernel
      t.barrier.wait();
    else
      t.barrier.wait_with_tile_static_memory_fence();
  });
}

// Memory that holds nothing

TWINS(tile_memory_of_an_earlier_tile) {
  VIEW(out, 32);
  parallel_for_each(out.extent.tile<16>(), [=](tiled_index<16> t) restrict(amp) {
    tile_static int cache[16];
    if (!wrong || t.global[0] < 20)
      cache[t.local[0]] = 1;
    t.barrier.wait();
    // CHECK: hcamp: {{.*}}:[[@LINE+2]]: uninitialised tile memory: read of element 15 of tile_static 'cache'
    // CHECK-NEXT: in thread 0 of tile 1
    out[t.global] = cache[15 - t.local[0]];
  });
}

TWINS(counter_never_cleared) {
  parallel_for_each(extent<1>(8).tile<8>(), [=](tiled_index<8> t) restrict(amp) {
    tile_static int hits;
    if (!wrong)
      hits = 0;
    t.barrier.wait();
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: uninitialised tile memory: atomic update of tile_static 'hits'
    atomic_fetch_inc(&hits);
  });
}

TWINS(discarded) {
  VIEW(sums, 20);
  sums.section(10, 10).discard_data();
  parallel_for_each(sums.extent, [=](index<1> i) restrict(amp) {
    if (!wrong && i[0] >= 10)
      sums[i] = 0;
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: uninitialised data: read of element 10 of 'sums' (extent 20), which was discarded
    sums[i] += 2;
  });
  EXPECT(sums[9] == 3 && sums[10] == 2);
}

TWINS(discarded_and_only_partly_written) {
  VIEW(scratch, 20);
  VIEW(out, 20);
  scratch.discard_data();
  parallel_for_each(extent<1>(wrong ? 19 : 20), [=](index<1> i) restrict(amp) { scratch[i] = 4; });
  // CHECK: hcamp: {{.*}}:[[@LINE+1]]: uninitialised data: read of element 19 of 'scratch'
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) { out[i] = scratch[i]; });
}

// Division

TWINS(division) {
  VIEW(counts, 30);
  counts[17] = wrong ? 0 : 1;
  counts[18] = wrong ? -1 : 1;
  parallel_for_each(counts.extent, [=](index<1> i) restrict(amp) {
    // CHECK: hcamp: {{.*}}:[[@LINE+2]]: integer division by zero: the divisor comes from 'counts'
    // CHECK-NEXT: in thread 17
    const int rest = 100 % counts[i];
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: integer division of the lowest value by -1
    counts[i] = (rest - 0x7fffffff - 1) / counts[i];
  });
}

// Stale copies

static void copy_in_kernel(const array_view<const int>& from, const array_view<int>& to) {
  parallel_for_each(to.extent, [=](index<1> i) restrict(amp) { to[i] = from[i]; });
}

TWINS(input_changed_on_the_host) {
  VIEW(input, 20);
  VIEW(out, 10);
  copy_in_kernel(input, out);
  input_data.host[15] = 2; // No kernel reads it.
  copy_in_kernel(input, out);
  input_data.host[3] = 2;
  if (!wrong)
    input.refresh();
  // CHECK: hcamp: {{.*}}:[[@LINE-12]]: stale data: read of element 3 of 'from'
  // CHECK: cure: call refresh()
  copy_in_kernel(input, out);
  EXPECT(out[3] == 2);
}

TWINS(result_changed_on_the_host) {
  VIEW(input, 10);
  VIEW(middle, 10);
  VIEW(out, 10);
  copy_in_kernel(input, middle);
  middle_data.host[4] = 9;
  if (!wrong)
    copy_in_kernel(input, middle);
  // CHECK: hcamp: {{.*}}:[[@LINE-26]]: stale data: read of element 4 of 'from'
  copy_in_kernel(middle, out);
}

int main(int count, char** arguments) { return cases::run<runtime_exception>(count, arguments); }
