/// \file
/// A copy within host memory, spread over the workers when it is large.
#pragma once

#include "backends/cpu/worker_pool.h"

#include <algorithm>
#include <cstring>

namespace hcamp::detail::cpu {

class copy_job final : public job {
public:
  copy_job() = default;
  explicit copy_job(const backend::transfer& what) { assign(what); }

  void assign(const backend::transfer& what) {
    what_ = what;
    chunks = std::max<std::size_t>(1, total_bytes() / chunk_bytes);
  }

  void run(std::size_t chunk) noexcept override {
    const std::size_t end = chunk + 1 == chunks ? total_bytes() : (chunk + 1) * chunk_bytes;
    std::size_t done = chunk * chunk_bytes;
    if (done == end)
      return;
    for (std::size_t row = done / what_.row_bytes, column = done % what_.row_bytes; done < end;
         ++row, column = 0) {
      const std::size_t bytes = std::min(what_.row_bytes - column, end - done);
      std::memcpy(what_.to + row * what_.to_pitch + column,
                  what_.from + row * what_.from_pitch + column, bytes);
      done += bytes;
    }
  }

private:
  static constexpr std::size_t chunk_bytes = std::size_t{256} * 1024;

  std::size_t total_bytes() const { return what_.rows * what_.row_bytes; }

  backend::transfer what_;
};

} // namespace hcamp::detail::cpu
