// One job shared among all accelerators. Each takes the next section whenever it is free, so a
// fast one does more than a slow one.
//
//   hcc -std=c++amp -O2 all_accelerators.cpp -o all_accelerators
#include <amp.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <vector>

using namespace concurrency;

constexpr int section_size = 4096;
constexpr int section_count = 16;

int is_prime(int number) restrict(amp) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0)
      return 0;
  return number > 1 ? 1 : 0;
}

/// Gives the number of sections that this accelerator took.
int work_on(const accelerator& device, const array_view<int>& flags, std::atomic<int>& next) {
  int taken = 0;
  for (int section = next++; section < section_count; section = next++, ++taken) {
    const int first = section * section_size;
    const array_view<int> part = flags.section(first, section_size); // Only this part is copied.
    part.discard_data();
    parallel_for_each(device.default_view, part.extent,
                      [=](index<1> i) restrict(amp) { part[i] = is_prime(first + i[0]); });
    part.synchronize();
  }
  return taken;
}

int main() {
  std::vector<int> flags(section_count * section_size);
  const array_view<int> view(flags);
  std::atomic<int> next(0);

  // The host's own entry runs no kernels. A real job would also skip those that are emulated.
  std::vector<std::pair<accelerator, std::future<int>>> workers;
  for (const accelerator& device : accelerator::get_all())
    if (device.device_path != accelerator::cpu_accelerator)
      workers.emplace_back(device,
                           std::async(std::launch::async, work_on, device, view, std::ref(next)));
  for (auto& worker : workers)
    std::printf("%ls took %d sections\n", worker.first.device_path.c_str(), worker.second.get());

  const long primes = std::count(flags.begin(), flags.end(), 1);
  std::printf("%ld primes below %zu\n", primes, flags.size());
  return primes == 6542 ? 0 : 1;
}
