/// \file
/// Memory of the checker's own that a launch is likely to use all of.
#pragma once

#include <boost/align/aligned_alloc.hpp>

#include <cstddef>
#include <cstdlib>
#include <memory>

#include <sys/mman.h>

namespace hcamp::detail::checker {

struct freer {
  void operator()(void* memory) const { std::free(memory); }
};

/// Gives null if there is not enough. Faults on small pages would cost more than the checks.
template <typename T> std::unique_ptr<T[], freer> allocate_dense(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t bytes = count * sizeof(T);
  const bool is_large = bytes >= huge_page;
  void* const memory = boost::alignment::aligned_alloc(is_large ? huge_page : alignof(T), bytes);
  if (memory != nullptr && is_large)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return std::unique_ptr<T[], freer>(static_cast<T*>(memory));
}

} // namespace hcamp::detail::checker
