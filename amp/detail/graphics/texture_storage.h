/// \file
/// The state of a texture or a texture view: a range of mipmap levels, which lie one after another,
/// each dense and in row-major order.
#pragma once

#include <hcamp/core/detail/shape_checks.h>
#include <hcamp/core/detail/view_storage.h>

namespace hcamp {
namespace detail {

template <int N> struct mipmap_level {
  components<N> extent;
  int first; ///< The number of texels in the levels before it.

  HCAMP_CPU_AMP int texel_count() const { return static_cast<int>(detail::element_count(extent)); }

  template <int... D> HCAMP_CPU_AMP mipmap_level next(dimensions<D...>) const {
    return {{{(extent.at[D] > 1 ? extent.at[D] >> 1 : 1)...}}, first + texel_count()};
  }
};

template <int N> struct texture_shape {
  components<N> extent; ///< Of the most detailed level.
  int bits;             ///< For each scalar.
  int levels;

  /// The level after the last one tells where the data ends.
  HCAMP_CPU_AMP mipmap_level<N> level(int number) const {
    mipmap_level<N> found = {extent, 0};
    for (int skipped = 0; skipped < number; ++skipped)
      found = found.next(dimensions_of<N>());
    return found;
  }
};

/// To the plugin and the runtime, this is a view of bytes with the extent (1, 1, 1, 1, 1, size).
/// No source length matters where the length is 1, so those five hold the shape. It thus reaches
/// a kernel that captures a texture by reference, which gets only the view's header.
template <int N, int Channels> class texture_storage {
  enum slot { bits_slot = 3, levels_slot, size_slot, slots };

public:
  texture_storage(const texture_shape<N>& shape, hcamp_queue* home)
      : bytes_(components<slots>{{1, 1, 1, 1, 1, size_of(shape)}}) {
    describe(shape, dimensions_of<N>());
    bytes_.view.buffer = detail::create_buffer(HCAMP_SOURCE_NEW_ARRAY, HCAMP_DIALECT_AMP,
                                               bytes_.extent, 1, nullptr, home);
  }

  /// What a move leaves behind.
  texture_storage() : bytes_(components<slots>()) {}

  HCAMP_CPU_AMP texture_shape<N> shape() const { return shape(dimensions_of<N>()); }
  HCAMP_CPU_AMP int texel_bytes() const { return Channels * shape().bits / 8; }
  HCAMP_CPU_AMP int size() const { return bytes_.extent.at[size_slot]; }

  /// The same data, limited to `count` levels from `first` on.
  HCAMP_CPU_AMP texture_storage levels(int first, int count) const {
    const mipmap_level<N> top = shape().level(first);
    const texture_shape<N> rest = {top.extent, shape().bits, count};
    texture_storage part = *this;
    detail::skip_elements<char>(part.bytes_.view, top.first * texel_bytes());
    part.describe(rest, dimensions_of<N>());
    return part;
  }

  HCAMP_AMP void* kernel_data() const { return bytes_.view.data; }

  /// Byte is const for reading alone.
  template <class Byte> Byte* host_data() const {
    return buffer() != nullptr ? detail::first_element<Byte, false>(bytes_) : nullptr;
  }

  hcamp_buffer* buffer() const { return bytes_.view.buffer; }
  std::uint64_t offset() const { return bytes_.view.offset; }
  hcamp_region all_levels() const { return detail::region_of<char>(bytes_); }

private:
  HCAMP_CPU_AMP static int size_of(const texture_shape<N>& shape) {
    return shape.level(shape.levels).first * (Channels * shape.bits / 8);
  }

  template <int... D> HCAMP_CPU_AMP texture_shape<N> shape(dimensions<D...>) const {
    const components<slots>& values = bytes_.source_extent;
    return {{{values.at[D]...}}, values.at[bits_slot], values.at[levels_slot]};
  }

  template <int... D> HCAMP_CPU_AMP void describe(const texture_shape<N>& shape, dimensions<D...>) {
    bytes_.source_extent = {{shape.extent.at[D]...}};
    bytes_.source_extent.at[bits_slot] = shape.bits;
    bytes_.source_extent.at[levels_slot] = shape.levels;
    bytes_.source_extent.at[size_slot] = bytes_.extent.at[size_slot] = size_of(shape);
  }

  view_storage<slots> bytes_;
};

} // namespace detail
} // namespace hcamp
