/// \file
/// One run of a generated kernel, and the memory that it leaves behind.
#pragma once

#include "random/harness/values.h"
#include "random/random_source.h"

#include <deque>
#include <string>
#include <variant>
#include <vector>

namespace random_kernels {

enum class contents {
  any,
  zeros,
  small,    ///< Below 4.
  runs,     ///< Neighbours are mostly equal.
  counting, ///< Each element is its place.
  shuffled, ///< A permutation of the places.
  inexact,  ///< Zeros, and compared within the error that math functions may have.
  unordered ///< Zeros, and compared in any order.
};

class trial {
public:
  trial(u64 seed, u64 number, std::wstring accelerator)
      : path(std::move(accelerator)), random_(~seed, number) {}

  /// Each trial of a kernel gets the same values.
  template <class T> T* memory(int count, contents kind);
  /// Describes the first difference, if there is any.
  std::string difference_from(const trial& expected) const;

  const std::wstring path;

private:
  template <class... T> using any_vector = std::variant<std::vector<T>...>;

  struct buffer {
    contents kind;
    any_vector<u8, i16, i32, u32, u64, f32, f64, record> elements;
  };

  random_source random_;
  std::deque<buffer> buffers_;
};

/// Gives its argument, but the compiler cannot know.
int opaque(int value);

struct kernel {
  u64 number;
  const char* kind;
  void (*run)(trial&);
};

struct program {
  u64 seed;
  std::vector<std::wstring> accelerators;
  std::vector<kernel> kernels;
};

/// The generated file defines one each time that it is compiled.
namespace on_model {
program describe();
}
namespace on_accelerators {
program describe();
}

} // namespace random_kernels
