/// \file
/// The totals of a run. Its size grows with the program's kernels, not with their launches.
#pragma once

#include "trace/event.h"

#include <map>
#include <tuple>

namespace hcamp::detail::trace {

class summary {
public:
  void add(const event& finished);
  /// A table for each kind of event, longest first.
  std::string text(std::uint64_t run_nanoseconds) const;

private:
  struct total {
    std::uint64_t count = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t bytes = 0;
  };

  std::string table(event::kind what) const;

  /// By kind, accelerator and description.
  std::map<std::tuple<event::kind, std::string, std::string>, total> totals_;
};

} // namespace hcamp::detail::trace
