/// \file
/// What every workload builds on: sizes, seeded inputs, outputs and checks.

#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <type_traits>
#include <vector>

namespace benchmark {

inline constexpr double float_epsilon = std::numeric_limits<float>::epsilon();
inline constexpr double pi = 3.14159265358979323846;

/// `quick` sizes are as ragged as the tiles allow. `small` ones fit a CPU's caches, `large` ones do
/// not, and `gpu` ones fill a GPU.
enum class scale { quick, small, large, gpu };

/// A linear congruential generator: fast, and the same with every standard library.
class random_source {
public:
  unsigned bits() {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<unsigned>(state >> 32);
  }
  int below(int limit) { return static_cast<int>(std::uint64_t{bits()} * limit >> 32); }
  float real(float low, float high) { return low + (high - low) * 0x1p-24f * (bits() >> 8); }

private:
  std::uint64_t state = 0x9e3779b97f4a7c15U;
};

/// The memory that a side must fill.
struct output_memory {
  std::shared_ptr<void> owner;
  unsigned char *begin, *end;
  std::size_t element_size;
  unsigned char poison; ///< Repeated, it makes a NaN or an unlikely integer.
};

struct point {
  int y, x;
};

/// Holds inputs and outputs in host memory. Every side gets the same object.
class basic_workload {
public:
  explicit basic_workload(scale size) : size(size) {}
  virtual ~basic_workload() = default;

  /// Throws if the outputs differ from a reference that is independent of the sides.
  virtual void verify() const = 0;

  /// The table shows the time of a run divided by this.
  virtual int operations() const { return 1; }

  /// Of a run, as the source asks for them. A product with its sum is one, and an index is none. A
  /// workload may leave them out if memory limits it more. The outputs are right by then.
  virtual double arithmetic() const { return 0; }
  /// What a run's launches must read and write, as a multiple of all its data.
  virtual double traffic() const { return 1; }

  /// Makes `verify` fail until a side has computed the result.
  void poison_outputs();

  /// Spoils each output in turn, and throws if `verify` accepts one. The outputs must be right.
  void prove_that_verify_can_fail();

protected:
  int pick(int quick, int small, int large, int gpu) const {
    const int choices[] = {quick, small, large, gpu};
    return choices[static_cast<int>(size)];
  }

  /// The values of `make(i)`.
  template <class Make> static auto generate(int count, Make make) {
    std::vector<decltype(make(0))> values(count);
    for (int i = 0; i < count; ++i)
      values[i] = make(i);
    return values;
  }
  template <class T = float> std::vector<T> reals(int count, float low, float high) {
    return generate(count, [&](int) { return T{random.real(low, high)}; });
  }
  /// From `low` to `high`, inclusive.
  template <class T = int> std::vector<T> integers(int count, int low, int high) {
    return generate(count, [&](int) { return static_cast<T>(low + random.below(high - low + 1)); });
  }
  std::vector<unsigned> words(int count) {
    return generate(count, [&](int) { return random.bits(); });
  }

  /// The vector must keep its storage.
  template <class T> std::vector<T>& output(int count) {
    const auto values = std::make_shared<std::vector<T>>(count);
    auto* const bytes = reinterpret_cast<unsigned char*>(values->data());
    const unsigned char poison = std::is_integral_v<T> ? 0xa5 : 0xff;
    outputs.push_back({values, bytes, bytes + count * sizeof(T), sizeof(T), poison});
    return *values;
  }

  /// Every index below `count` if there are at most `limit`; else both ends and random ones. Since
  /// a sample passes over elements, it also throws if poison is left in any output.
  std::vector<int> sample(int count, int limit = 1 << 16) const;

  /// The same for a grid, with all of its rim.
  std::vector<point> sample_grid(int rows, int columns, int limit = 1 << 15) const;

  random_source random;

private:
  scale size;
  std::vector<output_memory> outputs;
};

/// Throws std::runtime_error, naming the element and the values.
[[noreturn]] void reject(const char* name, int element, double actual, double low, double high);

/// A NaN fails this and the following.
inline void expect_between(const char* name, int element, double actual, double low, double high) {
  const bool is_within = low <= actual && actual <= high;
  if (!is_within)
    reject(name, element, actual, low, high);
}

inline void expect_near(const char* name, int element, double actual, double expected,
                        double tolerance) {
  expect_between(name, element, actual, expected - tolerance, expected + tolerance);
}

inline void expect_equal(const char* name, int element, double actual, double expected) {
  expect_between(name, element, actual, expected, expected);
}

template <class T>
void expect_all(const char* name, const std::vector<T>& actual, const std::vector<T>& expected,
                double tolerance = 0) {
  for (int i = 0; i < static_cast<int>(expected.size()); ++i)
    expect_near(name, i, actual[i], expected[i], tolerance);
}

} // namespace benchmark
