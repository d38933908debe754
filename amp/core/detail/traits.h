/// \file
/// Conditions that select among the library's overloads.
#pragma once

#include <type_traits>
#include <utility>

namespace hcamp {
namespace detail {

/// Used as a template parameter: `only_if<condition> = 0`.
template <bool Condition> using only_if = typename std::enable_if<Condition, int>::type;

template <class T> using without_const = typename std::remove_const<T>::type;

template <class T, class Model>
using const_like = typename std::conditional<std::is_const<Model>::value, const T, T>::type;

template <class T, class U> using if_same_element = only_if<std::is_same<const T, const U>::value>;

template <class T> struct identity {
  using type = T;
};

template <class T> using undeduced = typename identity<T>::type;

template <bool...> struct conditions {};

template <class... Values>
struct are_ints : std::is_same<conditions<true, std::is_convertible<Values, int>::value...>,
                               conditions<std::is_convertible<Values, int>::value..., true>> {};

template <int Count, class... Values>
using if_ints = only_if<sizeof...(Values) == Count && are_ints<Values...>::value>;

template <class... Values> struct starts_with_integer : std::false_type {};

template <class First, class... Rest>
struct starts_with_integer<First, Rest...> : std::is_integral<typename std::decay<First>::type> {};

template <class Iterator, class = decltype(++std::declval<Iterator&>()),
          class = decltype(*std::declval<Iterator&>())>
using if_iterator = only_if<!std::is_same<Iterator, void*>::value>;

/// Whether a view of T can lie over elements of type Stored.
template <class T, class Stored> struct can_view : std::is_same<T, const_like<Stored, T>> {};

/// `Container` is as deduced for a forwarding reference. Nothing is written to a temporary.
template <class Container, class T, class Pointer = decltype(std::declval<Container&>().data()),
          class = decltype(std::declval<Container&>().size())>
using if_container_of =
    only_if<can_view<T, typename std::remove_pointer<Pointer>::type>::value &&
            (std::is_lvalue_reference<Container>::value || std::is_const<T>::value)>;

} // namespace detail
} // namespace hcamp
