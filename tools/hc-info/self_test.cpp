#include "self_test.h"

#include <hc.hpp>

#include <numeric>
#include <stdexcept>
#include <vector>

namespace hcamp::info {

/// Each tile reverses its numbers in tile memory, and all threads count themselves.
void run_self_test(const std::string& path, void (*step)(const char*)) {
  constexpr int tile = 128;
  constexpr int size = 4 * tile;
  std::vector<int> numbers(size + 1);
  std::iota(numbers.begin(), numbers.end(), 0);

  step("starting the drivers");
  const hc::accelerator_view view =
      hc::accelerator(std::wstring(path.begin(), path.end())).get_default_view();
  step("allocating memory");
  hc::array<int> data(size + 1, view);
  step("copying to the device");
  hc::copy(numbers.begin(), numbers.end(), data);
  step("loading and launching a kernel");
  const hc::completion_future done = hc::parallel_for_each(
      view, hc::extent<1>(size).tile(tile), [&data](hc::tiled_index<1> t) [[hc]] {
        tile_static int part[tile];
        part[t.local[0]] = data[t.global];
        t.barrier.wait();
        data[t.global] = part[tile - 1 - t.local[0]];
        hc::atomic_fetch_inc(&data[size]);
      });
  step("waiting for the kernel");
  done.wait();
  step("copying from the device");
  hc::copy(data, numbers.begin());

  for (int i = 0; i <= size; ++i)
    if (const int expected = i < size ? i ^ (tile - 1) : 2 * size; numbers[i] != expected)
      throw std::runtime_error("the kernel gave " + std::to_string(numbers[i]) + " for element " +
                               std::to_string(i) + ", and not " + std::to_string(expected) + ".");
  step("shutting down");
}

} // namespace hcamp::info
