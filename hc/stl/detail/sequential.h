/// \file
/// The algorithms that take a policy, but run as the standard library's own on the calling thread.
#pragma once

#include <hcamp/stl/dispatch.h>

#include <algorithm>
#include <memory>
#include <numeric>

#define HCAMP_SEQUENTIAL(name)                                                                     \
  template <class Policy, class... Arguments, hcamp::detail::stl::if_policy<Policy> = 0>           \
  auto name(Policy&&, Arguments&&... arguments)                                                    \
      -> decltype(std::name(std::forward<Arguments>(arguments)...)) {                              \
    return std::name(std::forward<Arguments>(arguments)...);                                       \
  }

namespace std {
namespace experimental {
namespace parallel {
inline namespace v1 {

HCAMP_SEQUENTIAL(adjacent_difference)
HCAMP_SEQUENTIAL(adjacent_find)
HCAMP_SEQUENTIAL(all_of)
HCAMP_SEQUENTIAL(any_of)
HCAMP_SEQUENTIAL(copy)
HCAMP_SEQUENTIAL(copy_if)
HCAMP_SEQUENTIAL(copy_n)
HCAMP_SEQUENTIAL(count)
HCAMP_SEQUENTIAL(count_if)
HCAMP_SEQUENTIAL(equal)
HCAMP_SEQUENTIAL(fill)
HCAMP_SEQUENTIAL(fill_n)
HCAMP_SEQUENTIAL(find)
HCAMP_SEQUENTIAL(find_end)
HCAMP_SEQUENTIAL(find_first_of)
HCAMP_SEQUENTIAL(find_if)
HCAMP_SEQUENTIAL(find_if_not)
HCAMP_SEQUENTIAL(generate)
HCAMP_SEQUENTIAL(generate_n)
HCAMP_SEQUENTIAL(includes)
HCAMP_SEQUENTIAL(inplace_merge)
HCAMP_SEQUENTIAL(is_heap)
HCAMP_SEQUENTIAL(is_heap_until)
HCAMP_SEQUENTIAL(is_partitioned)
HCAMP_SEQUENTIAL(is_sorted)
HCAMP_SEQUENTIAL(is_sorted_until)
HCAMP_SEQUENTIAL(lexicographical_compare)
HCAMP_SEQUENTIAL(max_element)
HCAMP_SEQUENTIAL(merge)
HCAMP_SEQUENTIAL(min_element)
HCAMP_SEQUENTIAL(minmax_element)
HCAMP_SEQUENTIAL(mismatch)
HCAMP_SEQUENTIAL(move)
HCAMP_SEQUENTIAL(none_of)
HCAMP_SEQUENTIAL(nth_element)
HCAMP_SEQUENTIAL(partial_sort)
HCAMP_SEQUENTIAL(partial_sort_copy)
HCAMP_SEQUENTIAL(partition)
HCAMP_SEQUENTIAL(partition_copy)
HCAMP_SEQUENTIAL(remove)
HCAMP_SEQUENTIAL(remove_copy)
HCAMP_SEQUENTIAL(remove_copy_if)
HCAMP_SEQUENTIAL(remove_if)
HCAMP_SEQUENTIAL(replace)
HCAMP_SEQUENTIAL(replace_copy)
HCAMP_SEQUENTIAL(replace_copy_if)
HCAMP_SEQUENTIAL(replace_if)
HCAMP_SEQUENTIAL(reverse)
HCAMP_SEQUENTIAL(reverse_copy)
HCAMP_SEQUENTIAL(rotate)
HCAMP_SEQUENTIAL(rotate_copy)
HCAMP_SEQUENTIAL(search)
HCAMP_SEQUENTIAL(search_n)
HCAMP_SEQUENTIAL(set_difference)
HCAMP_SEQUENTIAL(set_intersection)
HCAMP_SEQUENTIAL(set_symmetric_difference)
HCAMP_SEQUENTIAL(set_union)
HCAMP_SEQUENTIAL(stable_partition)
HCAMP_SEQUENTIAL(swap_ranges)
HCAMP_SEQUENTIAL(uninitialized_copy)
HCAMP_SEQUENTIAL(uninitialized_copy_n)
HCAMP_SEQUENTIAL(uninitialized_fill)
HCAMP_SEQUENTIAL(uninitialized_fill_n)
HCAMP_SEQUENTIAL(unique)
HCAMP_SEQUENTIAL(unique_copy)

} // namespace v1
} // namespace parallel
} // namespace experimental
} // namespace std

#undef HCAMP_SEQUENTIAL
