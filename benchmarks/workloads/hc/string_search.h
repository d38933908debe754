/// \file
/// Marks where a pattern starts in a genome. Each thread compares bytes until one differs.

#pragma once

#include "sides/hc.h"

namespace benchmark::string_search {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  std::vector<char> genome(int length) {
    return generate(length, [&](int) { return "ACGT"[random.below(4)]; });
  }

  int places = pick(20'011, 600'000, 26'000'000, 100'000'000), pattern_length = 5;
  std::vector<char> text = genome(places + pattern_length - 1), pattern = genome(pattern_length);
  std::vector<unsigned char>& marks = output<unsigned char>(places);

  void verify() const override {
    // Eight bytes of text fit one number.
    const std::uint64_t mask = (std::uint64_t{1} << 8 * pattern_length) - 1;
    std::uint64_t wanted = 0, window = 0;
    for (const char letter : pattern)
      wanted = wanted << 8 | letter;
    for (int i = 1 - pattern_length; i < places; ++i) {
      window = (window << 8 | text[i + pattern_length - 1]) & mask;
      if (i >= 0)
        expect_equal("marks", i, marks[i], window == wanted);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto text = on.read(w.text), pattern = on.read(w.pattern);
  const auto marks = on.write(w.marks);
  const int length = w.pattern_length;
  on.measure([&] {
    parallel_for_each(on.queue, marks.get_extent(), [=] KERNEL(index<1> i) {
      int matched = 0;
      while (matched < length && text[i[0] + matched] == pattern[matched])
        ++matched;
      marks[i] = matched == length;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 4096;
#pragma omp parallel for
  for (int first = 0; first < w.places; first += group) {
    const int count = std::min(group, w.places - first);
    unsigned char* marks = &w.marks[first];
    std::fill_n(marks, count, 1);
    for (int k = 0; k < w.pattern_length; ++k) {
      const char *text = &w.text[first + k], letter = w.pattern[k];
#pragma omp simd
      for (int i = 0; i < count; ++i)
        marks[i] &= text[i] == letter;
    }
  }
}

#endif

} // namespace benchmark::string_search
