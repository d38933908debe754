// <ppl.h> and its siblings need no flag, and their loop bodies may launch kernels.
//
// RUN: $hcc -std=c++11 -std=c++amp -cpu -march=x86-64 -Wall -Wextra -Werror "$source"
// RUN: on_each_accelerator ./a.out
#include <amp.h>
#include <concurrent_queue.h>
#include <concurrent_unordered_map.h>
#include <concurrent_unordered_set.h>
#include <concurrent_vector.h>
#include <ppl.h>
#include <ppltasks.h>

#include <list>

using namespace concurrency;

void check_loops() {
  std::vector<int> sums(8);
  parallel_for(0u, 8u, 2u, [&](unsigned part) {
    array_view<int> values(100);
    parallel_for_each(values.extent, [=](index<1> i) restrict(amp) { values[i] = part; });
    sums[part] = parallel_reduce(values.data(), values.data() + 100, 0);
  });
  assert(sums == std::vector<int>({0, 0, 200, 0, 400, 0, 600, 0}));

  std::list<int> list = {1, 2, 3};
  combinable<int> total;
  parallel_for_each(list.begin(), list.end(), [&](int& value) { total.local() += value *= 2; });
  assert(total.combine(std::plus<int>()) == 12 && list.back() == 6);

  std::vector<std::string> letters(1000);
  parallel_for(0, 1000, [&](int i) { letters[i] = char('a' + i % 26); }, static_partitioner());
  assert(parallel_reduce(letters.begin(), letters.end(), std::string()) ==
         std::accumulate(letters.begin(), letters.end(), std::string()));

  parallel_transform(sums.begin(), sums.end(), sums.begin(), std::negate<int>());
  parallel_sort(sums.begin(), sums.end());
  assert(sums[0] == -600 && sums[2] == -200);
  parallel_radixsort(sums.begin(), sums.end(), [](int sum) { return -sum; });
  assert(sums[7] == -600 && sums[5] == -200);

  int thrown = 0;
  try { parallel_for(0, 9, [](int i) { if (i == 5) throw i; }); } catch (int i) { thrown = i; }
  assert(thrown == 5);
}

void check_tasks() {
  concurrent_queue<int> queue;
  concurrent_unordered_map<int, int> map;
  parallel_invoke([&] { queue.push(1); }, [&] { map[2] = 3; });
  int first = 0;
  assert(queue.unsafe_size() == 1 && queue.try_pop(first) && first == 1 && map[2] == 3);

  event done;
  reader_writer_lock lock;
  assert(done.wait(1) == COOPERATIVE_WAIT_TIMEOUT && GetProcessorCount() > 0);
  structured_task_group group;
  auto handle = make_task([&]() mutable { reader_writer_lock::scoped_lock held(lock); ++first; });
  group.run(handle);
  assert(group.run_and_wait([&] { done.set(); }) == completed && done.wait() == 0 && first == 2);
  const reader_writer_lock::scoped_lock_read reading(lock);
  assert(!lock.try_lock());
  group.cancel();
  assert(group.is_canceling() && group.run_and_wait([&] { ++first; }) == canceled && first == 2);
  assert(create_task([] { return 2; }).then([](int x) { return x + 1; }).get() == 3);
}

int main() {
  check_loops();
  check_tasks();
}
