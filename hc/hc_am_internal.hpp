/// \file
/// The one function that hcc had beside those of hc_am.hpp.
#pragma once
#pragma hcamp_ignore_user_macros

#include "hc_am.hpp"

namespace hc {
namespace internal {

inline auto_voidp am_alloc_host_coherent(std::size_t bytes) {
  return am_alloc(bytes, accelerator(), amHostCoherent);
}

} // namespace internal
} // namespace hc
