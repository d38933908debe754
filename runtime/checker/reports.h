/// \file
/// Words each fault of a launch and prints it, once however many threads commit it.
#pragma once

#include "checker/data_names.h"
#include "checker/launch_geometry.h"
#include "checker/memory_map.h"

#include <set>

namespace hcamp::detail::checker {

/// One that the running thread is about to make.
struct access {
  std::uint32_t site;
  std::uintptr_t base;
  std::uintptr_t address;
  std::size_t bytes;
};

/// The running thread waits at `site`.
struct divergence {
  std::uint32_t site;
  unsigned arrivals;
  unsigned threads;
  unsigned absent_thread;
  std::optional<std::uint32_t> other_site; ///< Where that waits, unless it has returned.
};

/// Each report gives false, and prints nothing, if the launch has had that fault before.
class reporter {
public:
  reporter(std::span<const hcamp_check_site> sites, const launch_geometry& geometry,
           const timeline& time, const data_names& names)
      : sites_(sites), geometry_(geometry), time_(time), names_(names) {}

  /// One that the kernel has found itself.
  bool kernel_fault(std::uint32_t site, std::uintptr_t base, std::span<const std::int64_t> values);
  bool outside_block(const access& what, const block& owner);
  bool freed_memory(const access& what, const block& owner);
  bool unreachable_memory(const access& what);
  bool race(const access& what, record rival, bool is_in_tile_memory);
  bool unwritten_tile_memory(const access& what);
  bool discarded_data(const access& what);
  bool stale_data(const access& what);
  bool divergent_barrier(const divergence& what);

  std::size_t count() const { return count_; }
  /// "file:line: ..." of the first report.
  const std::string& first() const { return first_; }

private:
  /// Line and name: inlining makes many sites of one, and `+=` has two.
  using source = std::pair<std::string_view, std::string_view>;

  source source_of(std::uint32_t site) const { return {sites_[site].place, sites_[site].name}; }
  bool is_new(std::uint32_t site);
  std::string thread_text(thread_id who) const;
  std::string subject_of(const access& what) const;
  std::string element_of(const access& what) const;
  bool print(std::uint32_t site, const std::string& fault, std::string_view cure,
             const std::string& other = "");

  std::span<const hcamp_check_site> sites_;
  const launch_geometry& geometry_;
  const timeline& time_;
  const data_names& names_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen_sites_;
  std::set<source> faulty_;
  std::set<std::pair<source, source>> racing_;
  std::size_t count_ = 0;
  std::string first_;
};

} // namespace hcamp::detail::checker
