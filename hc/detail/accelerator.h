/// \file
/// hc::accelerator.
#pragma once

#include <hcamp/core/detail/basic_accelerator.h>
#include <hcamp/hc/accelerator_view.h>
#include <hcamp/hc/enums.h>

namespace hc {

/// A device that holds data and, unless its path is "cpu", runs kernels.
class accelerator
    : public hcamp::detail::basic_accelerator<accelerator, accelerator_view, HCAMP_DIALECT_HC> {
public:
  /// The default accelerator. Asking for it does not keep set_default from choosing another.
  accelerator() = default;
  /// Throws runtime_exception, with the known paths, if no device has this one.
  explicit accelerator(const std::wstring& path) : basic_accelerator(path) {}

  /// A new queue, independent of all others.
  accelerator_view create_view(execute_order order = execute_in_order,
                               hcamp::queuing_mode mode = hcamp::queuing_mode_automatic) const {
    return make_view(mode, order);
  }

  /// In bytes, for tile_static variables and dynamic group memory together.
  std::size_t get_max_tile_static_size() const { return info().max_tile_bytes; }
  /// A GPU's multiprocessors, or the CPU threads that run kernels.
  unsigned get_cu_count() const { return info().compute_units; }
  /// Whether the host may follow a pointer that am_alloc gave with no flags.
  bool has_cpu_accessible_am() const { return info().shares_host_memory != 0; }

private:
  friend hcamp::detail::internals;

  accelerator(hcamp::detail::internal, hcamp_device* device) : basic_accelerator(device) {}
};

} // namespace hc
