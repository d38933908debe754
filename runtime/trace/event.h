/// \file
/// What a trace is made of.
#pragma once

#include "backends/backend.h"

#include <string>

namespace hcamp::detail::trace {

struct event {
  enum class kind { kernel, copy, wait };

  kind what = kind::wait;
  std::string name;          ///< A kernel's location, a copy's direction, or "wait".
  const char* accelerator{}; ///< Its path.
  const char* reason = "";   ///< Why a copy or wait happened.
  std::string subject{};     ///< The view or kernel that it happened for, if that is known.
  std::uint64_t bytes = 0;
  backend::interval time{};
};

/// A queue or a host thread. Its events do not overlap.
struct track {
  long id = 0; ///< 0 until its first event.
  std::uint64_t busy_until = 0;
};

} // namespace hcamp::detail::trace
