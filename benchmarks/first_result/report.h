#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// Prints the time for `measure`, if each element has had its index added to 2. Gives the status.
inline int report(const std::vector<float>& values) {
  using namespace std::chrono;
  const long now = duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
  for (std::size_t i = 0; i < values.size(); ++i)
    if (values[i] != i + 2)
      return EXIT_FAILURE;
  std::printf("%ld\n", now);
  return EXIT_SUCCESS;
}
