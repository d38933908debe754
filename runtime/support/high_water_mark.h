/// \file
/// A number that several threads raise.
#pragma once

#include <atomic>
#include <cstdint>

namespace hcamp::detail {

class high_water_mark {
public:
  operator std::uint64_t() const { return highest_; }

  void raise_to(std::uint64_t value) {
    for (std::uint64_t known = highest_;
         known < value && !highest_.compare_exchange_weak(known, value);) {
    }
  }

private:
  std::atomic<std::uint64_t> highest_ = 0;
};

} // namespace hcamp::detail
