// OpenMP in a function that a kernel reaches: each thread of the kernel is a team of one.
//
// RUN: $hcc -hc -O2 -fopenmp -march=x86-64-v2 -Wall -Wextra -Werror program.cpp -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc -std=c++amp -fopenmp-simd -cpu -march=x86-64 -Wall -Werror amp.cpp -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc -std=c++amp -fopenmp --check-kernels amp.cpp -o program
// RUN: ./program
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected=note -fopenmp refused.cpp

//--- program.cpp
#include <hc.hpp>
#include <cassert>
#include <omp.h>

#pragma omp declare simd
int square(int k) { return k * k; }

int by_simd(int n) {
  int sum = 0, last = -1;
#pragma omp simd reduction(+ : sum) lastprivate(last) simdlen(8)
  for (int k = 0; k <= n; ++k) {
    last = k;
    sum += square(k);
  }
  return sum + last;
}

struct span { int low, high; };
#pragma omp declare reduction(widest : span : omp_out = {omp_out.low < omp_in.low ? omp_out.low : omp_in.low, \
  omp_out.high > omp_in.high ? omp_out.high : omp_in.high}) initializer(omp_priv = {1000, -1000})

template <class Index> int by_schedules(Index n) {
  int sum = 0, scratch = 7;
  span seen = {5, 5};
#pragma omp parallel num_threads(2) private(scratch) reduction(+ : sum) reduction(widest : seen)
  {
#pragma omp for collapse(2)
    for (Index k = 0; k < n; ++k)
      for (int j = 0; j < 3; ++j) sum += scratch = k;
#pragma omp for schedule(static, 2) nowait
    for (Index k = n; k > 0; --k) seen.high = seen.high > int(k) ? seen.high : k;
    for (int round = 0; round < 2; ++round) {
#pragma omp for schedule(dynamic, 3) ordered
      for (Index k = 2; k < n; k += 2) {
#pragma omp ordered
        sum += 1000;
      }
    }
  }
  return sum + scratch + seen.high - seen.low;
}

int by_blocks(int n) {
  int total = 0, start = n;
#pragma omp parallel if (n % 2) firstprivate(start) num_threads(2)
  {
    for (int k = omp_get_thread_num(); k < n; k += omp_get_num_threads()) {
#pragma omp critical
      total += k;
    }
#pragma omp barrier
#pragma omp single
    total += ++start;
#pragma omp sections
    {
      total *= 2;
    }
#pragma omp master
    total += 1;
  }
  return total + start;
}

void count(float& sum, int& tickets, int& mine) {
#pragma omp atomic
  sum += 0.5f;
#pragma omp atomic capture seq_cst
  mine = tickets++;
}

int main() {
  constexpr int size = 70, threads = 50000;
  hc::array_view<int, 2> out(size, 3);
  hc::parallel_for_each(hc::extent<1>(size), [=](hc::index<1> i) [[hc]] {
    out(i[0], 0) = by_simd(i[0]);
    out(i[0], 1) = by_schedules(i[0]) + by_schedules<unsigned long>(i[0]);
    out(i[0], 2) = by_blocks(i[0]);
  });
  for (int n = 0; n < size; ++n) {
    assert(out(n, 0) == n * (n + 1) * (2 * n + 1) / 6 + n);
    assert(out(n, 1) == 2 * (3 * n * (n - 1) / 2 + (n > 0 ? (n - 1) / 2 : 0) * 2000 + 7 + (n > 5 ? n - 5 : 0)));
    assert(out(n, 2) == n * (n - 1) + 3 * n + 3);
    assert(out(n, 0) == by_simd(n) && out(n, 1) == 2 * by_schedules(n) && out(n, 2) == by_blocks(n));
  }

  hc::array_view<float> sum(1);
  hc::array_view<int> tickets(1), mine(threads);
  sum[0] = tickets[0] = 0;
  hc::parallel_for_each(mine.get_extent(), [=](hc::index<1> i) [[hc]] { count(sum[0], tickets[0], mine[i]); });
  long long all = 0;
  for (int k = 0; k < threads; ++k) all += mine[k];
  assert(sum[0] == threads / 2 && tickets[0] == threads && all == threads * (threads - 1LL) / 2);
}

//--- amp.cpp
#include <amp.h>
using namespace concurrency;

int side() restrict(amp) { return 2; }
int side() restrict(cpu) { return 1; }

int sum_of_sides(int n) restrict(cpu, amp) {
  int sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int k = 0; k < n; ++k) sum += side();
  return sum;
}

int main() {
  array_view<int> out(40);
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) {
    out[i] = 0;
#pragma omp parallel for
    for (int k = 0; k < 3; ++k) {
#pragma omp atomic
      out[i] += sum_of_sides(i[0]);
    }
  });
  return out[39] != 3 * 2 * 39 || sum_of_sides(39) != 39;
}

//--- refused.cpp
#include <hc.hpp>
#include <cstdio>
#include <omp.h>

void guarded(int& total) {
#pragma omp critical // expected-error {{critical section outside a parallel region}}
  ++total;
}

void deferred(int& total) {
#pragma omp task shared(total) // expected-error {{OpenMP directive that works only on the host}}
  ++total;
}

void noisy() {
#pragma omp parallel
  std::puts(""); // expected-error {{calls 'puts', which runs only on the host}} expected-note {{print them after the launch}}
}

void launch(hc::array_view<int> out) {
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] {
    guarded(out[0]);
    deferred(out[1]);
    noisy();
    out[i] = omp_get_thread_num(); // expected-error {{calls 'omp_get_thread_num'}}
  });
}
