/// \file
/// What the workers run.
#pragma once

#include <cstddef>

namespace hcamp::detail::cpu {

/// Work in `chunks` independent pieces.
class job {
public:
  virtual ~job() = default;
  virtual void run(std::size_t chunk) noexcept = 0;

  std::size_t chunks = 1;
};

} // namespace hcamp::detail::cpu
