/// \file
/// graphics::copy and graphics::copy_async.
///
/// A source is a texture or a texture_view; a target is a texture or a view that can write. Copies
/// to and from the host use the most detailed level, and the host's side may be longer than needed.
/// Host memory must stay valid, and untouched, until the future is ready.
#pragma once

#include <hcamp/amp/graphics/texture_transfer.h>

#include <utility>

namespace hcamp {
namespace detail {

template <class Source, class T, int N>
const texture_base<T, N>& copy_source(const indexed_texture<Source, T, N>& source) {
  return source;
}

template <class T, int N>
const texture_base<T, N>& copy_target(Concurrency::graphics::texture<T, N>& target) {
  return target;
}
template <class T, int N>
const texture_base<T, N>& copy_target(const Concurrency::graphics::texture_view<T, N>& target) {
  return target;
}
template <class T, int N>
const texture_base<T, N>&
copy_target(const Concurrency::graphics::writeonly_texture_view<T, N>& target) {
  return target;
}

template <class T, int N> texture_section<T, N> section_of_texture(const texture_base<T, N>&);

/// The texture_section of a class that can be a source.
template <class Source>
using source_section =
    decltype(detail::section_of_texture(detail::copy_source(std::declval<const Source&>())));

/// The same for a target, as deduced for a forwarding reference.
template <class Target, class Plain = typename std::decay<Target>::type,
          only_if<!std::is_const<typename Plain::value_type>::value> = 0>
using target_section =
    decltype(detail::section_of_texture(detail::copy_target(std::declval<Target&>())));

template <class Texture> using index_in = Concurrency::index<std::decay<Texture>::type::rank>;
template <class Texture> using extent_in = Concurrency::extent<std::decay<Texture>::type::rank>;

template <class Source, class Target>
using if_same_texels = only_if<std::is_same<source_section<Source>, target_section<Target>>::value>;

} // namespace detail
} // namespace hcamp

namespace Concurrency {
namespace graphics {

/// To and from raw bytes in the texture's own format.
template <class Source, class Section = hcamp::detail::source_section<Source>>
completion_future copy_async(const Source& from, void* to, unsigned bytes) {
  return Section(from).read(to, bytes);
}

template <class Source, class Section = hcamp::detail::source_section<Source>>
completion_future copy_async(const Source& from, const hcamp::detail::index_in<Source>& origin,
                             const hcamp::detail::extent_in<Source>& shape, void* to,
                             unsigned bytes) {
  return Section(from, origin, shape).read(to, bytes);
}

template <class Target, class Section = hcamp::detail::target_section<Target>>
completion_future copy_async(const void* from, unsigned bytes, Target&& to) {
  return Section(to).fill(from, bytes);
}

template <class Target, class Section = hcamp::detail::target_section<Target>>
completion_future copy_async(const void* from, unsigned bytes, Target&& to,
                             const hcamp::detail::index_in<Target>& origin,
                             const hcamp::detail::extent_in<Target>& shape) {
  return Section(to, origin, shape).fill(from, bytes);
}

/// To and from iterators, if each scalar is stored with the size of its type. Unless they are
/// pointers or a std::vector's, the copy is complete when the call returns.
template <class Source, class Iterator, class Section = hcamp::detail::source_section<Source>,
          hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(const Source& from, Iterator first) {
  return Section(from).read_to_iterator(first);
}

template <class Source, class Iterator, class Section = hcamp::detail::source_section<Source>,
          hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(const Source& from, const hcamp::detail::index_in<Source>& origin,
                             const hcamp::detail::extent_in<Source>& shape, Iterator first) {
  return Section(from, origin, shape).read_to_iterator(first);
}

template <class Iterator, class Target, class Section = hcamp::detail::target_section<Target>,
          hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(Iterator first, Iterator last, Target&& to) {
  return Section(to).fill_from_range(first, last);
}

template <class Iterator, class Target, class Section = hcamp::detail::target_section<Target>,
          hcamp::detail::if_iterator<Iterator> = 0>
completion_future copy_async(Iterator first, Iterator last, Target&& to,
                             const hcamp::detail::index_in<Target>& origin,
                             const hcamp::detail::extent_in<Target>& shape) {
  return Section(to, origin, shape).fill_from_range(first, last);
}

/// Every level. Throws unless the extents, the bits per scalar and the levels are the same.
template <class Source, class Target, hcamp::detail::if_same_texels<Source, Target> = 0>
completion_future copy_async(const Source& from, Target&& to) {
  return hcamp::detail::copy_all_levels(from, to);
}

/// Between two distinct textures, or views, of one level each.
template <class Source, class Target, hcamp::detail::if_same_texels<Source, Target> = 0>
completion_future copy_async(const Source& from, const hcamp::detail::index_in<Source>& from_origin,
                             Target&& to, const hcamp::detail::index_in<Source>& to_origin,
                             const hcamp::detail::extent_in<Source>& shape) {
  return hcamp::detail::copy_section(from, from_origin, to, to_origin, shape);
}

/// Takes what copy_async takes, and returns when the copy is complete.
template <class... Arguments>
auto copy(Arguments&&... arguments) -> decltype(graphics::copy_async(arguments...).get()) {
  graphics::copy_async(arguments...).get();
}

// These two win against std::copy, which a call with the standard library's iterators also finds.

template <class Iterator, class T, int N, hcamp::detail::if_iterator<Iterator> = 0>
void copy(Iterator first, Iterator last, texture<T, N>& to) {
  graphics::copy_async(first, last, to).get();
}

template <class Iterator, template <class, int> class View, class T, int N,
          class = hcamp::detail::target_section<const View<T, N>>,
          hcamp::detail::if_iterator<Iterator> = 0>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a const reference would lose to Arguments&&.
void copy(Iterator first, Iterator last, View<T, N> to) {
  graphics::copy_async(first, last, to).get();
}

} // namespace graphics
} // namespace Concurrency
