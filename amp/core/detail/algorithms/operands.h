/// \file
/// From a caller's arrays and views to what the kernels take: a site, and dense elements that do
/// not get in each other's way.
#pragma once

#include <hcamp/core/detail/algorithms/elementwise.h>

#include <initializer_list>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

// A Data is an array or array_view of either dialect, perhaps const, or a reference to one.

template <class Data>
using element_in = typename std::remove_pointer<decltype(std::declval<Data&>().data())>::type;
template <class Data> using value_in = without_const<element_in<Data>>;
template <class Data> using view_for = view<element_in<Data>, std::decay<Data>::type::rank>;
template <class Data> using input_for = view<const element_in<Data>, std::decay<Data>::type::rank>;
template <class Data> using if_data = only_if<std::is_class<view_for<Data>>::value>;

template <class Data> view_for<Data> view_of(Data& data) {
  static_assert(std::is_trivially_copy_constructible<value_in<Data>>::value &&
                    std::is_trivially_destructible<value_in<Data>>::value,
                "hcamp's algorithms take elements that are trivial to copy and to destroy");
  const view_for<Data> elements(internals::storage(data));
  if (elements.count() > most_elements)
    throw_invalid_argument("an algorithm cannot take %" PRIu64 " elements: the most is %d. Call it "
                           "for one section at a time.",
                           elements.count(), most_elements);
  return elements;
}

template <class Data> input_for<Data> input_of(Data& data) { return algorithms::view_of(data); }

template <class Data> view_for<Data> output_of(Data& data) {
  static_assert(!std::is_const<element_in<Data>>::value,
                "an algorithm cannot write to a const array or to a view of const elements");
  return algorithms::view_of(data);
}

template <class T, int N, class U, int M>
void check_extents(const char* algorithm, const char* first_name, const view<T, N>& first,
                   const char* second_name, const view<U, M>& second) {
  static_assert(N == M, "the arrays or views must have the same rank; view_as changes it");
  const std::int32_t* const lengths = first.storage.extent.at;
  if (!std::equal(lengths, lengths + N, second.storage.extent.at))
    throw_invalid_argument("%s cannot take %s with the extent %s and %s with the extent %s. Use a "
                           "section of the larger.",
                           algorithm, first_name, components_text<N>(first.storage.extent).c_str(),
                           second_name, components_text<M>(second.storage.extent).c_str());
}

/// Stands for the accelerator_view of a call that names none.
struct anywhere {};

inline hcamp_queue* queue_of(anywhere) { return nullptr; }
template <class Queue> auto queue_of(const Queue& named) -> decltype(internals::queue(named)) {
  return internals::queue(named);
}

template <class Queue>
using if_queue =
    only_if<std::is_pointer<decltype(algorithms::queue_of(std::declval<const Queue&>()))>::value>;

/// Only hc's arrays and views have this member.
template <class Data>
constexpr auto dialect_of(const Data* data)
    -> decltype(void(data->accelerator_pointer()), hcamp_dialect()) {
  return HCAMP_DIALECT_HC;
}
constexpr hcamp_dialect dialect_of(const void*) { return HCAMP_DIALECT_AMP; }

inline site site_among(hcamp_queue* named, hcamp_dialect dialect,
                       std::initializer_list<hcamp_region> operands) {
  if (named != nullptr && hcamp_queue_get_info(named)->is_auto_selection == 0)
    return site(named);
  queue_handle queue;
  throw_if_failed(hcamp_region_queue(operands.begin(), operands.size(), dialect, queue.receiver()));
  return site(std::move(queue));
}

template <class Queue, class First, class... Others>
site site_for(const Queue& named, const First& first, const Others&... others) {
  return algorithms::site_among(
      algorithms::queue_of(named), algorithms::dialect_of(std::addressof(first)),
      {detail::region_of<value_in<First>>(internals::storage(first)),
       detail::region_of<value_in<Others>>(internals::storage(others))...});
}

template <class T, int N>
view<without_const<T>, N> copy_of(const site& on, const view<T, N>& data) {
  const auto copy = on.scratch<without_const<T>>(data.storage.extent);
  detail::copy_elements(data.region(), copy.region(), nullptr);
  return copy;
}

/// The input, or a copy of it if threads that write the output would disturb others.
template <class T, int N, class U, int M>
view<const T, N> apart_from(const site& on, const view<const T, N>& input,
                            const view<U, M>& output) {
  if (algorithms::overlap(input, output) && !algorithms::coincide(input, output))
    return algorithms::copy_of(on, input);
  return input;
}

/// The elements in row-major order: a copy, if they have gaps between them.
template <class T, int N> view<T> flattened(const site& on, const view<T, N>& data) {
  const components<1> count = {{static_cast<int>(data.count())}};
  return (data.is_dense() ? data : view<T, N>(algorithms::copy_of(on, data))).reshaped(count);
}

/// Follows the changes to what `flattened` gave. A kernel, unlike a copy, leaves a view of host
/// memory on the accelerator.
template <class T, int N>
void write_back(const site& on, const view<T>& flat, const view<T, N>& data) {
  if (!data.is_dense())
    algorithms::store(on, flat.template reshaped<const T>(data.storage.extent), data);
}

template <class T> void write_back(const site&, const view<T>&, const view<T>&) {}

/// Saves the upload of an output that the call replaces, unless something may read it first. A
/// function with captures may.
template <class Function, class Output, class... Inputs>
void discard_unread(const Output& output, const Inputs&... inputs) {
  if (detail::all_true(std::is_empty<Function>::value, !algorithms::overlap(inputs, output)...))
    output.discard();
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop
