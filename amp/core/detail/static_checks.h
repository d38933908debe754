/// \file
/// What arrays, views and copies refuse at compile time, each with a message that says why.
#pragma once

#include <hcamp/core/detail/internals.h>
#include <hcamp/core/detail/traits.h>

namespace hcamp {
namespace detail {

template <class T, class = void> struct is_array_or_view : std::false_type {};

template <class T>
struct is_array_or_view<T, decltype(static_cast<void>(internals::storage(std::declval<T&>())),
                                    static_cast<void>(std::declval<T&>().section(
                                        std::declval<T&>().get_extent())))> : std::true_type {};

/// The index or extent that a member's integer arguments stand for.
template <class Coordinates, class... Ints> HCAMP_CPU_AMP Coordinates from_ints(Ints... given) {
  static_assert(sizeof...(Ints) == Coordinates::rank,
                "give one integer for each dimension of the array or array_view");
  const int values[Coordinates::rank + sizeof...(Ints)] = {given...};
  return Coordinates(values);
}

/// A const view may be written through; a const array may not.
template <class T, class = void> struct is_const_array : std::false_type {};

template <class T>
struct is_const_array<const T, decltype(static_cast<void>(&T::get_cpu_access_type))>
    : std::true_type {};

/// `Target` is as deduced for a forwarding reference.
template <class Source, class Target> struct copy_rules {
  using target = typename std::remove_reference<Target>::type;

  static constexpr bool ranks_match = Source::rank == target::rank;
  static constexpr bool elements_match =
      std::is_same<const typename Source::value_type, const typename target::value_type>::value;
  static constexpr bool is_writable = !is_const_array<target>::value;

  static constexpr bool hold = ranks_match && elements_match && is_writable;

  static void enforce() {
    static_assert(ranks_match,
                  "both sides of a copy must have the same rank; reshape one with view_as");
    static_assert(elements_match, "both sides of a copy must have the same element type");
    static_assert(is_writable, "cannot copy to a const array");
  }
};

template <class Source, class Target,
          bool = is_array_or_view<Source>::value && is_array_or_view<Target>::value>
struct breaks_copy_rules : std::false_type {};

template <class Source, class Target>
struct breaks_copy_rules<Source, Target, true>
    : std::integral_constant<bool, !copy_rules<Source, Target>::hold> {};

template <class Source, class Target>
using if_uncopyable = only_if<breaks_copy_rules<Source, Target>::value>;

} // namespace detail
} // namespace hcamp
