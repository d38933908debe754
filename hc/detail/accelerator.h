/// \file
/// hc::accelerator.
#pragma once

#include <hcamp/core/detail/basic_accelerator.h>
#include <hcamp/hc/accelerator_view.h>
#include <hcamp/hc/enums.h>
#include <hcamp/variables.h>

#include <algorithm>

#define GET_SYMBOL_ADDRESS(device, symbol) (device).get_symbol_address(#symbol)

namespace hc {

/// A device that holds data and, unless its path is "cpu", runs kernels.
class accelerator
    : public hcamp::detail::basic_accelerator<accelerator, accelerator_view, HCAMP_DIALECT_HC>,
      public hcamp::detail::hsa_interop<accelerator> {
public:
  /// The default accelerator. Asking for it does not keep set_default from choosing another.
  accelerator() = default;
  /// Throws runtime_exception, with the known paths, if no device has this one.
  explicit accelerator(const std::wstring& path) : basic_accelerator(path) {}

  /// The host ("cpu") is first. Programs take all that follow for real devices, so "ref" is left
  /// out unless it is the default.
  static std::vector<accelerator> get_all() {
    std::vector<accelerator> listed;
    for (const accelerator& each : basic_accelerator::get_all())
      if (each.info().runs_kernels == 0 || each.is_hsa_accelerator())
        listed.push_back(each);
    return listed;
  }

  /// A new queue, independent of all others.
  accelerator_view create_view(execute_order order = execute_in_order,
                               hcamp::queuing_mode mode = hcamp::queuing_mode_automatic,
                               queue_priority priority = priority_normal) const {
    return make_view(mode, order, priority);
  }

  /// The views that exist, oldest first: the caller's default view, and other threads' once used.
  std::vector<accelerator_view> get_all_views() const {
    get_default_view();
    std::vector<hcamp_queue*> queues;
    while (true) {
      std::size_t count = 0;
      hcamp::detail::throw_if_failed(
          hcamp_queue_list(device_, queues.data(), queues.size(), &count));
      std::vector<accelerator_view> views;
      for (std::size_t nth = 0; nth < count && nth < queues.size(); ++nth) {
        hcamp::detail::queue_handle queue;
        *queue.receiver() = queues[nth];
        views.push_back(hcamp::detail::internals::make<accelerator_view>(queue));
      }
      if (count <= queues.size())
        return views;
      queues.resize(2 * count);
    }
  }

  /// Whether this is a device to run kernels on, which is what programs ask it for. It does not
  /// promise the HSA objects: only an "hsa:" accelerator has those.
  bool is_hsa_accelerator() const { return hcamp::detail::is_compute_device(device_); }

  hcAgentProfile get_profile() const {
    if (info().runs_kernels == 0)
      return hcAgentProfileNone;
    return info().shares_host_memory != 0 ? hcAgentProfileFull : hcAgentProfileBase;
  }

  /// The place in get_all() among those that run kernels, from 0; -1 for the host.
  int get_seqnum() const {
    const std::vector<accelerator> all = basic_accelerator::get_all();
    return static_cast<int>(std::find(all.begin(), all.end(), *this) - all.begin()) - 1;
  }

  /// Whether am_map_to_peers can give `other` the use of this one's memory. None is its own peer.
  bool get_is_peer(const accelerator& other) const {
    return hcamp_device_can_map(other.device_, device_) != 0;
  }

  std::vector<accelerator> get_peers() const {
    std::vector<accelerator> peers;
    for (const accelerator& other : get_all())
      if (get_is_peer(other))
        peers.push_back(other);
    return peers;
  }

  /// The address, in this accelerator's memory, of the [[hc]] variable with this qualified name.
  void* get_symbol_address(const char* name) const {
    void* address = nullptr;
    hcamp::detail::throw_if_failed(hcamp_variable_find(device_, name, &address));
    return address;
  }

  /// Copies to or from a part of a variable, behind the work on the thread's default view.
  void memcpy_symbol(void* symbol, void* other, std::size_t bytes, std::size_t offset = 0,
                     hcCommandKind kind = hcMemcpyHostToDevice) const {
    void* const part = static_cast<char*>(symbol) + offset;
    if (kind == hcMemcpyHostToDevice || kind == hcMemcpyDeviceToDevice)
      get_default_view().copy(other, part, bytes);
    else if (kind == hcMemcpyDeviceToHost)
      get_default_view().copy(part, other, bytes);
    else
      hcamp::detail::throw_invalid_argument(
          "memcpy_symbol copies to or from a device. Pass hcMemcpyHostToDevice, "
          "hcMemcpyDeviceToDevice or hcMemcpyDeviceToHost.");
  }

  void memcpy_symbol(const char* name, void* other, std::size_t bytes, std::size_t offset = 0,
                     hcCommandKind kind = hcMemcpyHostToDevice) const {
    memcpy_symbol(get_symbol_address(name), other, bytes, offset, kind);
  }

  /// Both give an opaque address that is equal for equal accelerators.
  hcamp_device* get_dev_ptr() const { return device_; }
  void* get_raw_device() const { return device_; }

  /// In bytes, for tile_static variables and dynamic group memory together.
  std::size_t get_max_tile_static_size() const { return info().max_tile_bytes; }
  /// A GPU's multiprocessors, or the CPU threads that run kernels.
  unsigned get_cu_count() const { return info().compute_units; }
  /// Whether the host may follow a pointer that am_alloc gave with no flags.
  bool has_cpu_accessible_am() const { return info().shares_host_memory != 0; }

private:
  friend hcamp::detail::internals;
  friend hsa_interop;

  hcamp_device* own_device() const { return device_; }

  accelerator(hcamp::detail::internal, hcamp_device* device) : basic_accelerator(device) {}
};

} // namespace hc

/// The original's inner namespace, by which programs name these.
namespace Kalmar {

using hcamp::accelerator_view_removed;
using hcamp::invalid_compute_domain;
using hcamp::runtime_exception;

} // namespace Kalmar
