/// \file
/// Long runs and large data on the default accelerator. With the argument "launch-cost", it
/// measures launches beside many live views and allocations instead.
#include <hc.hpp>
#include <hc_am.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <memory>
#include <string_view>
#include <thread>
#include <vector>

#include <malloc.h>

namespace {

constexpr int million = 1'000'000;

void require(bool holds, const char* claim) {
  if (!holds)
    throw std::logic_error(std::string("it is not true that ") + claim);
}

long heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<long>(heap.uordblks + heap.hblkhd);
}

hc::completion_future count(const hc::array_view<int>& counter, const int* step) {
  return hc::parallel_for_each(counter.get_extent(),
                               [=](hc::index<1> i) [[hc]] { counter[i] += *step; });
}

std::shared_ptr<int> device_copy_of(int value) {
  std::shared_ptr<int> memory(static_cast<int*>(hc::am_alloc(sizeof value, hc::accelerator(), 0)),
                              hc::am_free);
  require(hc::am_copy(memory.get(), &value, sizeof value) == AM_SUCCESS, "am_copy works");
  return memory;
}

/// Each thread looks at the heap while its launches are in flight. A leak of two bytes a launch,
/// or a backlog without bound, fails.
void soak(const char* name, int thread_count, int launches_between_waits) {
  const std::shared_ptr<int> one = device_copy_of(1);
  std::vector<int> counters(thread_count);
  std::vector<long> peaks(thread_count);
  const auto run = [&](int launches) {
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (int number = 0; number < thread_count; ++number)
      threads.emplace_back([&, number] {
        const hc::array_view<int> counter(1, &counters[number]);
        for (int done = 1; done <= launches / thread_count; ++done) {
          const hc::completion_future launch = count(counter, one.get());
          if (done % 1000 == 0)
            peaks[number] = std::max(peaks[number], heap_bytes());
          if (done % launches_between_waits == 0)
            launch.wait();
        }
      });
    for (std::thread& thread : threads)
      thread.join();
    return *std::max_element(peaks.begin(), peaks.end());
  };
  constexpr int warm_up = 16'000;
  const long before = run(warm_up);
  const long growth = run(million) - before;
  std::printf("%s: the heap's peak grew by %ld bytes\n", name, growth);
  for (const int counter : counters)
    require(counter == (warm_up + million) / thread_count, "every launch ran");
  require(growth < 2 * million, "memory stays flat");
}

/// Offsets need 33 bits, and the element count 31.
void use_more_than_4_gib() {
  constexpr int rows = 1025;
  constexpr int columns = 1 << 20;
  hc::array<unsigned, 2> huge(rows, columns);
  hc::parallel_for_each(huge.get_extent(),
                        [&huge](hc::index<2> i) [[hc]] { huge[i] = i[0] * 1U * columns + i[1]; });

  const hc::array_view<unsigned, 2> corner = huge.section(rows - 2, columns - 2, 2, 2);
  const hc::array_view<unsigned, 1> last_row = huge[rows - 1];
  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] { last_row[columns - 1] = 7; });
  std::vector<unsigned> copied(4);
  hc::copy(corner, copied.begin());
  constexpr unsigned end = 1U * rows * columns;
  require(copied == std::vector<unsigned>{end - columns - 2, end - columns - 1, end - 2, 7},
          "a section past 4 GiB is copied");

  const hc::array_view<const unsigned, 2> whole = huge;
  for (int row = 0; row < rows; ++row)
    require(whole(row, row) == row * (columns + 1U), "all of the array reaches the host");
}

/// The best of several batches, in nanoseconds for each launch.
double launch_cost(const hc::array_view<int>& counter, const int* step) {
  constexpr int batch = 1000;
  double best = 1e9;
  for (int round = 0; round < 20; ++round) {
    const int before = counter[0];
    const auto start = std::chrono::steady_clock::now();
    for (int done = 1; done < batch; ++done)
      count(counter, step);
    count(counter, step).wait();
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count() / batch);
    require(counter[0] == before + batch, "every launch ran");
  }
  return best;
}

double launch_cost_among(std::size_t live) {
  std::vector<hc::array_view<int>> views;
  std::vector<std::shared_ptr<int>> allocations;
  while (views.size() < live) {
    allocations.push_back(device_copy_of(1));
    views.emplace_back(1)[0] = 0;
    count(views.back(), allocations.back().get());
  }
  return launch_cost(views[live / 2], allocations[live / 2].get());
}

/// The sizes take turns, so that a busy spell of the machine favours none.
void measure_launches() {
  std::map<std::size_t, double> best{{1, 1e9}, {1000, 1e9}, {10'000, 1e9}};
  for (int turn = 0; turn < 10; ++turn)
    for (auto& [live, cost] : best)
      cost = std::min(cost, launch_cost_among(live));
  for (const auto& [live, cost] : best)
    std::printf("%zu views and allocations: %.0f ns a launch\n", live, cost);
}

} // namespace

int main(int argc, char** argv) try {
  if (argc > 1 && std::string_view(argv[1]) == "launch-cost") {
    measure_launches();
    return 0;
  }
  soak("a million launches from eight threads", 8, 100);
  soak("a million launches that nobody waits for", 1, 2 * million);
  use_more_than_4_gib();
  return 0;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
