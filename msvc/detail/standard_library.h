/// \file
/// Microsoft's additions to the C++ library.
#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <iterator>
#include <memory>
#include <string>
#include <typeinfo>

/// The plugin wraps this around an argument that may be a temporary and meets a `T&` parameter.
template <class T> __attribute__((hc, cpu)) constexpr T& __hcamp_lvalue(T&& value) {
  return static_cast<T&>(value);
}

/// The plugin wraps this around accelerator::get_all(). On Windows the list starts with the best
/// device and ends with the host, and programs rely on that.
template <class List> List __hcamp_host_last(List accelerators) {
  std::rotate(accelerators.begin(), accelerators.begin() + 1, accelerators.end());
  return accelerators;
}

namespace hcamp {
namespace msvc {

/// The plugin asks this for a type such as `value_type`, since an iterator here may be a pointer.
template <class T>
using as_class =
    typename std::conditional<std::is_pointer<T>::value, std::iterator_traits<T>, T>::type;

} // namespace msvc
} // namespace hcamp

namespace std {

/// What the plugin puts for `exception` where a program constructs it or derives from it.
class __hcamp_exception : public exception {
public:
  __hcamp_exception() noexcept = default;
  explicit __hcamp_exception(const char* text, int /*is_static*/ = 0)
      : text_(make_shared<string>(text != nullptr ? text : "")) {}
  __hcamp_exception(const exception& other) : __hcamp_exception(other.what()) {}

  const char* what() const noexcept override {
    return text_ ? text_->c_str() : "Unknown exception";
  }

private:
  shared_ptr<const string> text_;
};

// libstdc++ 12 has these only in the global namespace.
using ::acosf;
using ::asinf;
using ::atan2f;
using ::atanf;
using ::ceilf;
using ::cosf;
using ::coshf;
using ::expf;
using ::fabsf;
using ::floorf;
using ::fmodf;
using ::log10f;
using ::logf;
using ::powf;
using ::sinf;
using ::sinhf;
using ::sqrtf;
using ::tanf;
using ::tanhf;

namespace tr1 {
using namespace std;
} // namespace tr1

using __msvc_type_info = type_info;

} // namespace std

using std::__msvc_type_info;
