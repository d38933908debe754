/// \file
/// The SHA-256 digests of many messages of one block: rotations, and a ring in a local array.

#pragma once

#include "sides/hc.h"

namespace benchmark::sha_256 {

SHARED unsigned turned(unsigned x, int bits) { return x >> bits | x << (32 - bits); }

/// The next word of the schedule, from those that lie 16, 15, 7 and 2 places back.
SHARED unsigned scheduled(unsigned a, unsigned b, unsigned c, unsigned d) {
  return a + (turned(b, 7) ^ turned(b, 18) ^ b >> 3) + c +
         (turned(d, 17) ^ turned(d, 19) ^ d >> 10);
}

struct state {
  unsigned a, b, c, d, e, f, g, h;

  SHARED state after(unsigned word) const {
    const unsigned first =
        h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + ((e & f) ^ (~e & g)) + word;
    const unsigned second =
        (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return {first + second, a, b, c, d + first, e, f, g};
  }
  SHARED state operator+(const state& s) const {
    return {a + s.a, b + s.b, c + s.c, d + s.d, e + s.e, f + s.f, g + s.g, h + s.h};
  }
};

/// The first 32 bits of the fraction of a root of each of the first 64 primes.
inline std::vector<unsigned> root_bits(int degree) {
  std::vector<unsigned> bits;
  for (int number = 2, divisor = 2; bits.size() < 64; ++number, divisor = 2) {
    while (number % divisor != 0)
      ++divisor;
    if (divisor == number)
      bits.push_back(std::fmod(std::pow(number, 1.0 / degree), 1) * 0x1p32);
  }
  return bits;
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(320, 1 << 13, 1 << 19, 1 << 22); ///< A multiple of 16.
  std::vector<unsigned> constants = root_bits(3), roots = root_bits(2);
  state initial = {roots[0], roots[1], roots[2], roots[3], roots[4], roots[5], roots[6], roots[7]};
  /// The first is "abc" with its padding, whose digest the standard gives.
  std::vector<unsigned> messages = generate(count * 16, [&](int i) {
    return i == 0 ? 0x61626380 : i < 15 ? 0 : i == 15 ? 24 : random.bits();
  });
  std::vector<state>& digests = output<state>(count);

  void verify() const override {
    expect_equal("first word of digests", 0, digests[0].a, 0xba7816bf);
    for (const int i : sample(count, 1 << 13)) {
      std::vector<unsigned> all(&messages[i * 16], &messages[i * 16] + 16);
      state s = initial;
      for (int r = 0; r < 64; ++r) {
        all.push_back(scheduled(all[r], all[r + 1], all[r + 9], all[r + 14]));
        s = s.after(all[r] + constants[r]);
      }
      s = s + initial;
      for (const auto word :
           {&state::a, &state::b, &state::c, &state::d, &state::e, &state::f, &state::g, &state::h})
        expect_equal("a word of digests", i, digests[i].*word, s.*word);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto messages = on.read(w.messages, w.count, 16);
  const auto constants = on.read(w.constants);
  const auto digests = on.write(w.digests);
  const state initial = w.initial;
  on.measure([&] {
    parallel_for_each(on.queue, digests.get_extent(), [=] KERNEL(index<1> i) {
      unsigned ring[16];
      for (int k = 0; k < 16; ++k)
        ring[k] = messages(i[0], k);
      state s = initial;
      for (int r = 0; r < 64; ++r) {
        if (r >= 16)
          ring[r % 16] =
              scheduled(ring[r % 16], ring[(r + 1) % 16], ring[(r + 9) % 16], ring[(r + 14) % 16]);
        s = s.after(ring[r % 16] + constants[r]);
      }
      digests[i] = s + initial;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 16;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    const unsigned *messages = &w.messages[first * 16], *constants = w.constants.data();
    const state initial = w.initial;
    state* digests = &w.digests[first];
    unsigned all[64][group];
    for (int i = 0; i < group; ++i)
      for (int k = 0; k < 16; ++k)
        all[k][i] = messages[i * 16 + k];
    for (int r = 16; r < 64; ++r) {
#pragma omp simd
      for (int i = 0; i < group; ++i)
        all[r][i] = scheduled(all[r - 16][i], all[r - 15][i], all[r - 7][i], all[r - 2][i]);
    }
#pragma omp simd
    for (int i = 0; i < group; ++i) {
      state s = initial;
#pragma unroll
      for (int r = 0; r < 64; ++r)
        s = s.after(all[r][i] + constants[r]);
      digests[i] = s + initial;
    }
  }
}

#endif

} // namespace benchmark::sha_256
