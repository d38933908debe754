/// \file
/// Concurrency::accelerator.
#pragma once

#include <hcamp/amp/accelerator_view.h>
#include <hcamp/core/detail/basic_accelerator.h>

namespace hcamp {
namespace detail {

/// A template, so that a header can define the members before C++17.
template <class = void> struct accelerator_paths {
  static const wchar_t default_accelerator[8];
  /// The host. It holds staging arrays and runs no kernels.
  static const wchar_t cpu_accelerator[4];
  /// Another name for "simd".
  static const wchar_t direct3d_warp[14];
  /// Another name for "ref".
  static const wchar_t direct3d_ref[13];
};

template <class T> const wchar_t accelerator_paths<T>::default_accelerator[] = L"default";
template <class T> const wchar_t accelerator_paths<T>::cpu_accelerator[] = L"cpu";
template <class T> const wchar_t accelerator_paths<T>::direct3d_warp[] = L"direct3d\\warp";
template <class T> const wchar_t accelerator_paths<T>::direct3d_ref[] = L"direct3d\\ref";

} // namespace detail
} // namespace hcamp

namespace Concurrency {

/// A device that holds data and, unless it is cpu_accelerator, runs kernels.
class accelerator
    : public hcamp::detail::basic_accelerator<accelerator, accelerator_view, HCAMP_DIALECT_AMP>,
      public hcamp::detail::accelerator_paths<> {
public:
  /// The default accelerator. Asking for it does not keep set_default from choosing another.
  accelerator() = default;
  /// Throws runtime_exception, with the known paths, if no device has this one.
  explicit accelerator(const std::wstring& path) : basic_accelerator(path) {}

  /// A new queue, independent of all others.
  accelerator_view create_view(hcamp::queuing_mode mode = hcamp::queuing_mode_automatic) const {
    return make_view(mode);
  }

private:
  friend hcamp::detail::internals;

  accelerator(hcamp::detail::internal, hcamp_device* device) : basic_accelerator(device) {}
};

} // namespace Concurrency
