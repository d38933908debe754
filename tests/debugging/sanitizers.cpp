// The sanitizers report a kernel's faults at their lines, also in a function of another file, and
// stay silent on sound programs. Each fault's name is also the prefix of its checks.
// RUN: export TSAN_OPTIONS=atexit_sleep_ms=0 CPPAMP_DEFAULT_ACCELERATOR=simd
// RUN: reports() { not ./program "$1" 2>&1 | FileCheck $source --check-prefix="${1^^}"; }
// RUN: is_silent() {
// RUN:   for path in simd ref; do
// RUN:     env CPPAMP_DEFAULT_ACCELERATOR=$path ./program sound 2>&1 | diff - <(echo ok)
// RUN:   done
// RUN: }
// RUN: build() { $hcc "$@" -fpermissive -w main.cpp other.cpp -o program; is_silent; }
// RUN: for flags in '-std=c++amp -O1' '-hc -cpu -O0'; do
// RUN:   build $flags -g -fsanitize=address,undefined -fno-sanitize-recover=all
// RUN:   for fault in overflow elsewhere view tile local destroyed; do reports $fault; done
// RUN: done
// RUN: for dialect in -std=c++amp -hc; do
// RUN:   build $dialect -cpu -O2 -gline-tables-only -fsanitize=thread
// RUN:   for fault in race barrier tiles; do reports $fault; done
// RUN: done

//--- other.cpp
#include "dialects.h"

void add_to(int& total, int value) restrict(amp) {
  // ELSEWHERE: other.cpp:[[#@LINE+3]]:{{.*}} signed integer overflow
  // TILES: ThreadSanitizer: data race
  // TILES: #0 {{.*}}add_to{{.*}}other.cpp:[[#@LINE+1]]
  total += value;
}

//--- main.cpp
#include "dialects.h"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

void add_to(int& total, int value) restrict(amp);

void expect(bool holds) {
  if (!holds)
    std::abort();
}

int element(const int* first, int position) restrict(amp) {
  // TILE: AddressSanitizer: heap-buffer-overflow
  // TILE: #0 {{.*}}element{{.*}}main.cpp:[[#@LINE+3]]
  // LOCAL: AddressSanitizer: stack-buffer-overflow
  // LOCAL: #0 {{.*}}element{{.*}}main.cpp:[[#@LINE+1]]
  return first[position];
}

void reverse(array_view<int> data, bool waits, int in_tile, int in_local) {
  parallel_for_each(TILED(data, 256), [=](TILED_INDEX(256) t) restrict(amp) {
    tile_static int mirror[256];
    const int own[4] = {0, 0, 0, 0};
    // BARRIER: ThreadSanitizer: data race
    // BARRIER-DAG: main.cpp:[[#@LINE+1]]
    mirror[t.local[0]] = data[t.global];
    if (waits)
      t.barrier.wait();
    data[t.global] = element(mirror, 255 - t.local[0] + in_tile) + element(own, in_local);
  });
}

void add(array_view<int> data, int value, int shift, int mask) {
  parallel_for_each(data.get_extent(), [=](index<1> i) restrict(amp) {
    // OVERFLOW: main.cpp:[[#@LINE+7]]:{{.*}} signed integer overflow
    // VIEW: AddressSanitizer: heap-buffer-overflow
    // VIEW: #0 {{.*}}main.cpp:[[#@LINE+5]]
    // DESTROYED: AddressSanitizer: heap-use-after-free
    // DESTROYED: #0 {{.*}}main.cpp:[[#@LINE+3]]
    // RACE: ThreadSanitizer: data race
    // RACE: #0 {{.*}}main.cpp:[[#@LINE+1]]
    data[(i[0] + shift) & mask] += value;
  });
}

void add_for_each_tile(array_view<int> data, int value, int spacing) {
  parallel_for_each(TILED(data, 64), [=](TILED_INDEX(64) t) restrict(amp) {
    t.barrier.wait();
    if (t.local[0] == 0)
      add_to(data[t.tile[0] * spacing], value);
  });
}

/// Threads order their accesses by a lock, by a retry loop, and by a fence and a ticket.
void synchronise() {
  std::vector<int> host(8), partial(4);
  const array_view<int> state(8, host), parts(4, partial);
  parallel_for_each(TILED(array_view<int>(256), 64), [=](TILED_INDEX(64) t) restrict(amp) {
    while (atomic_exchange(&state[0], 1) != 0) {
    }
    global_memory_fence(t.barrier);
    state[1] += 1;
    global_memory_fence(t.barrier);
    atomic_exchange(&state[0], 0);

    for (int seen = state[2]; !atomic_compare_exchange(&state[2], &seen, seen + 2);) {
    }

    if (t.local[0] != 0)
      return;
    parts[t.tile[0]] = t.tile[0];
    global_memory_fence(t.barrier);
    if (atomic_fetch_add(&state[3], 1) == 3)
      state[4] = parts[0] + parts[1] + parts[2] + parts[3];
  });
  expect(state[1] == 256 && state[2] == 512 && state[4] == 6);
}

/// The last 32 threads of each tile count on running in step.
void sum_in_step(array_view<int> data) {
  parallel_for_each(TILED(data, 64), [=](TILED_INDEX(64) t) restrict(amp) {
    tile_static int sums[64];
    volatile int* const shared = sums;
    const int own = t.local[0];
    sums[own] = 1;
    t.barrier.wait();
    for (int stride = 32; stride > 0; stride /= 2)
      if (own < stride)
        shared[own] += shared[own + stride];
    t.barrier.wait();
    data[t.global] = sums[0];
  });
  expect(data[100] == 64);
}

void run_sound_kernels(array_view<int> data, std::vector<int>& host) {
  for (int round = 0; round < 3; ++round) {
    data[0] = round;
    add(data, 1, 0, ~0);
    add_for_each_tile(data, 1, 1);
    reverse(data, true, 0, 3);
    expect(data[255] == round + 2);
  }
  sum_in_step(data);
  synchronise();
  // The workers run these while the host goes on.
  std::vector<int> large(1 << 18, 1);
  array<int> stored(1 << 18, large.begin());
  parallel_for_each(stored.get_extent(), [&stored](index<1> i) restrict(amp) { stored[i] += 1; });
  copy_async(stored, large.begin()).get();
  expect(large.back() == 2);
  data.synchronize();
  expect(host[100] == 64);
  std::puts("ok");
}

int main(int, char** arguments) {
  const std::string fault = arguments[1];
  auto host = std::make_unique<std::vector<int>>(512, 1);
  const array_view<int> data(512, *host);
  if (fault == "sound")
    run_sound_kernels(data, *host);
  else if (fault == "elsewhere" || fault == "tiles")
    add_for_each_tile(data, fault == "tiles" ? 1 : INT_MAX, fault != "tiles");
  else if (fault == "tile" || fault == "local" || fault == "barrier")
    reverse(data, fault != "barrier", fault == "tile", fault == "local" ? 4 : 0);
  else {
    if (fault == "destroyed")
      host.reset();
    add(data, fault == "overflow" ? INT_MAX : 1, fault == "view", fault == "race" ? ~1 : ~0);
  }
}
