/// \file
/// The execution policies of the Parallelism TS (N4507).
#pragma once

#include <type_traits>
#include <typeinfo>

namespace std {
namespace experimental {
namespace parallel {
inline namespace v1 {

class sequential_execution_policy {};
class parallel_execution_policy {};
class parallel_vector_execution_policy {};
class execution_policy;

constexpr sequential_execution_policy seq{};
constexpr parallel_execution_policy par{};
constexpr parallel_vector_execution_policy par_vec{};

template <class T> struct is_execution_policy : false_type {};
template <> struct is_execution_policy<sequential_execution_policy> : true_type {};
template <> struct is_execution_policy<parallel_execution_policy> : true_type {};
template <> struct is_execution_policy<parallel_vector_execution_policy> : true_type {};
template <> struct is_execution_policy<execution_policy> : true_type {};

#if __cplusplus >= 201402L
template <class T> constexpr bool is_execution_policy_v = is_execution_policy<T>::value;
#endif

/// One of the three policies, chosen at run time.
class execution_policy {
public:
  template <class T, class = typename enable_if<is_execution_policy<T>::value>::type>
  execution_policy(const T& policy) noexcept : kind_(kind_of(policy)) {}

#ifdef __cpp_rtti
  const type_info& type() const noexcept {
    return kind_ == kind_of(seq) ? typeid(seq)
                                 : (kind_ == kind_of(par) ? typeid(par) : typeid(par_vec));
  }
#endif

  /// Null unless the policy is a T. Policies have no state, so one object serves for each type.
  template <class T> T* get() const noexcept {
    static T policy;
    return kind_ == kind_of(policy) ? &policy : nullptr;
  }

private:
  static int kind_of(sequential_execution_policy) noexcept { return 0; }
  static int kind_of(parallel_execution_policy) noexcept { return 1; }
  static int kind_of(parallel_vector_execution_policy) noexcept { return 2; }

  int kind_;
};

} // namespace v1
} // namespace parallel
} // namespace experimental
} // namespace std
