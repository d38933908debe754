// What C++ AMP programs count on without barriers: volatile tile memory, fences and locks.
// RUN: $hcc -std=c++amp -fpermissive -w -O2 -march=x86-64-v2 $source -o plain
// RUN: on_each_accelerator timeout 60 ./plain
// RUN: $hcc -std=c++amp -fpermissive -w --check-kernels $source -o checked
// RUN: timeout 60 ./checked
#include <amp.h>

#include <cstdio>
#include <vector>

using namespace concurrency;

template <class Kernel> bool gives(const char* name, int expected, Kernel kernel) {
  std::vector<int> results(2 * 64);
  const array_view<int> out(2 * 64, results);
  parallel_for_each(out.extent.tile<64>(), [=](tiled_index<64> t) restrict(amp) {
    out[t.global] = kernel(t, t.local[0]);
  });
  out.synchronize();
  for (const int result : results)
    if (result != expected)
      return std::printf("%s: %d, and not %d\n", name, result, expected) < 0;
  return true;
}

int main(int argc, char**) {
  const int rounds = argc + 4;
  bool is_right = gives("volatile", 63 * 32, [](tiled_index<64> t, int me) restrict(amp) {
    tile_static int part[64];
    part[me] = me;
    t.barrier.wait();
    volatile int* const shared = part;
    for (int stride = 32; me < 32 && stride > 0; stride /= 2)
      shared[me] += shared[me + stride];
    t.barrier.wait();
    return part[0];
  });
  is_right &= gives("fence under a test", 10, [=](tiled_index<64> t, int me) restrict(amp) {
    tile_static int shared;
    int sum = 0;
    for (int round = 0; round < rounds; ++round) {
      if (me == round) {
        all_memory_fence(t.barrier);
        shared = round;
      }
      t.barrier.wait();
      sum += shared;
      t.barrier.wait();
      for (int turn = 0; turn < me % 3; ++turn)
        tile_static_memory_fence(t.barrier);
    }
    return sum;
  });
  is_right &= gives("lock", 64, [](tiled_index<64> t, int me) restrict(amp) {
    tile_static unsigned lock;
    tile_static int count;
    if (me == 0)
      lock = count = 0;
    t.barrier.wait();
    for (;;)
      if (atomic_fetch_or(&lock, 1U) == 0) {
        ++count;
        atomic_fetch_and(&lock, 0U);
        break;
      }
    t.barrier.wait();
    return count;
  });
  is_right &= gives("flag behind a fence", 7, [](tiled_index<64> t, int me) restrict(amp) {
    tile_static int flag, value;
    if (me == 0)
      flag = 0;
    t.barrier.wait();
    if (me == 63) {
      value = 7;
      tile_static_memory_fence(t.barrier);
      flag = 1;
    }
    while (flag == 0)
      tile_static_memory_fence(t.barrier);
    return value;
  });
  return is_right ? 0 : 1;
}
