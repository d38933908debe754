/// \file
/// What accelerator is in both dialects.
#pragma once

#include <hcamp/core/detail/cpu_access.h>
#include <hcamp/core/detail/enums.h>
#include <hcamp/core/detail/handle.h>
#include <hcamp/core/detail/internals.h>

#include <cstddef>
#include <string>
#include <vector>

namespace hcamp {
namespace detail {

inline std::wstring widen_ascii(const char* text) {
  return std::wstring(text, text + std::char_traits<char>::length(text));
}

/// Other characters become '?', so that they cannot be mistaken for part of a known path.
inline std::string narrow_to_ascii(const std::wstring& text) {
  std::string narrow;
  for (const wchar_t character : text)
    narrow += character > 0 && character < 0x80 ? static_cast<char>(character) : '?';
  return narrow;
}

inline hcamp_device* device_with_path(const char* path) {
  hcamp_device* device = nullptr;
  throw_if_failed(hcamp_device_find(path, &device));
  return device;
}

/// Where data goes that names no accelerator_view. The default accelerator is fixed from then on.
template <class Accelerator>
auto view_for_new_data() -> decltype(Accelerator().get_default_view()) {
  hcamp_device* device = nullptr;
  throw_if_failed(hcamp_device_use_default(&device));
  return internals::make<Accelerator>(device).get_default_view();
}

template <class Self, class View, hcamp_dialect Dialect> class basic_accelerator {
public:
  /// The host ("cpu"), which runs no kernels, is first; the best device for kernels is second.
  static std::vector<Self> get_all() {
    std::vector<Self> all;
    while (true) {
      hcamp_device* device = nullptr;
      throw_if_failed(hcamp_device_at(all.size(), &device));
      if (device == nullptr)
        return all;
      all.push_back(internals::make<Self>(device));
    }
  }

  /// Gives false, and changes nothing, once the default has been set, or used by a launch or an
  /// array that names no view.
  static bool set_default(const std::wstring& path) {
    int accepted = 0;
    throw_if_failed(hcamp_device_set_default(narrow_to_ascii(path).c_str(), &accepted));
    return accepted != 0;
  }

  /// A launch on this view is like one that names no view. For all else, it is the default view.
  static View get_auto_selection_view() {
    queue_handle queue;
    throw_if_failed(hcamp_queue_auto_selection(Dialect, queue.receiver()));
    return internals::make<View>(queue);
  }

  std::wstring get_device_path() const { return widen_ascii(info().path); }
  std::wstring get_description() const { return widen_ascii(info().description); }
  /// The major version is in the high 16 bits, the minor in the low.
  unsigned get_version() const { return info().version; }
  /// In kilobytes in C++ AMP, in bytes in hc.
  std::size_t get_dedicated_memory() const {
#ifdef HCAMP_MSVC_PRELUDE
    // Programs for Direct3D's cards count the bytes in an int.
    if (Dialect == HCAMP_DIALECT_AMP && info().memory_bytes > INT_MAX)
      return INT_MAX / 1024;
#endif
    return info().memory_bytes / (Dialect == HCAMP_DIALECT_AMP ? 1024 : 1);
  }
  bool get_has_display() const { return false; }
  bool get_is_debug() const { return false; }
  bool get_is_emulated() const { return info().is_emulated != 0; }
  bool get_supports_double_precision() const { return info().runs_kernels != 0; }
  bool get_supports_limited_double_precision() const { return get_supports_double_precision(); }
  bool get_supports_cpu_shared_memory() const { return info().shares_host_memory != 0; }

  /// In C++ AMP all host threads share this view; in hc each has its own.
  View get_default_view() const {
    queue_handle queue;
    throw_if_failed(hcamp_queue_default(device_, Dialect, queue.receiver()));
    return internals::make<View>(queue);
  }

  access_type get_default_cpu_access_type() const {
    return cpu_access_defaults::instance().get(device_);
  }

  /// Gives false, and changes nothing, once the default has been chosen or an array has used it.
  bool set_default_cpu_access_type(access_type type) {
    return cpu_access_defaults::instance().set(device_, type);
  }

  __declspec(property(get = get_device_path)) std::wstring device_path;
  __declspec(property(get = get_description)) std::wstring description;
  __declspec(property(get = get_version)) unsigned version;
  __declspec(property(get = get_dedicated_memory)) std::size_t dedicated_memory;
  __declspec(property(get = get_has_display)) bool has_display;
  __declspec(property(get = get_is_debug)) bool is_debug;
  __declspec(property(get = get_is_emulated)) bool is_emulated;
  __declspec(property(get = get_supports_double_precision)) bool supports_double_precision;
  __declspec(property(
      get = get_supports_limited_double_precision)) bool supports_limited_double_precision;
  __declspec(property(get = get_supports_cpu_shared_memory)) bool supports_cpu_shared_memory;
  __declspec(property(get = get_default_view)) View default_view;
  __declspec(property(get = get_default_cpu_access_type)) access_type default_cpu_access_type;

  friend bool operator==(const Self& a, const Self& b) {
    return internals::device(a) == internals::device(b);
  }
  friend bool operator!=(const Self& a, const Self& b) { return !(a == b); }

private:
  friend Self;
  friend internals;

  basic_accelerator() : device_(device_with_path("default")) {}
  explicit basic_accelerator(const std::wstring& path)
      : device_(device_with_path(narrow_to_ascii(path).c_str())) {}
  explicit basic_accelerator(hcamp_device* device) : device_(device) {}

  const hcamp_device_info& info() const { return *hcamp_device_get_info(device_); }

  View make_view(queuing_mode mode, std::uint32_t order = 0, std::uint32_t priority = 1) const {
    const hcamp_queue_info wanted = {
        sizeof wanted, static_cast<std::uint32_t>(mode), order, 0, device_, priority};
    queue_handle queue;
    throw_if_failed(hcamp_queue_create(&wanted, queue.receiver()));
    return internals::make<View>(queue);
  }

  hcamp_device* device_;
};

} // namespace detail
} // namespace hcamp
