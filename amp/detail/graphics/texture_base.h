/// \file
/// The members that textures and their views have in common.
#pragma once

#include <hcamp/amp/graphics/texture_checks.h>
#include <hcamp/core/detail/primitives.h>

// As for arrays and their views, the annotations say how a kernel captures the class.
#define HCAMP_TEXTURE __attribute__((annotate("hcamp.array"), annotate("hcamp.texture")))
#define HCAMP_TEXTURE_VIEW __attribute__((annotate("hcamp.view"), annotate("hcamp.texture")))

namespace Concurrency {
namespace graphics {

template <class T, int N> class HCAMP_TEXTURE texture;
template <class T, int N> class HCAMP_TEXTURE_VIEW texture_view;
template <class T, int N> class HCAMP_TEXTURE_VIEW writeonly_texture_view;

} // namespace graphics
} // namespace Concurrency

#undef HCAMP_TEXTURE
#undef HCAMP_TEXTURE_VIEW

namespace hcamp {
namespace detail {

template <class T> struct texel_load {
  using result = T;
  const void* texels;
  int position;

  template <class Format> HCAMP_AMP T run() const { return Format::load(texels, position); }
};

template <class T> struct texel_store {
  using result = void;
  void* texels;
  int position;
  const T& texel;

  template <class Format> HCAMP_AMP void run() const { Format::store(texels, position, texel); }
};

template <class T, int N> class texture_base {
public:
  static const int rank = N;
  using value_type = T;
  using scalar_type = typename texel_traits<T>::scalar;

  /// Of the most detailed level.
  HCAMP_CPU_AMP Concurrency::extent<N> get_extent() const { return extent_at(0); }
  HCAMP_CPU_AMP unsigned get_mipmap_levels() const { return storage_.shape().levels; }

  /// Each level halves every length, down to 1.
  HCAMP_CPU_AMP Concurrency::extent<N> get_mipmap_extent(unsigned level) const {
    detail::check_levels(level, 1, get_mipmap_levels());
    return extent_at(static_cast<int>(level));
  }

  unsigned get_bits_per_scalar_element() const { return storage_.shape().bits; }
  /// The bytes in all the levels.
  unsigned get_data_length() const { return storage_.size(); }

  Concurrency::accelerator_view get_accelerator_view() const {
    check_has_texels(storage_.buffer());
    return internals::make<Concurrency::accelerator_view>(source_queue_of(storage_.buffer()));
  }

  __declspec(property(get = get_extent)) Concurrency::extent<N> extent;
  __declspec(property(get = get_mipmap_levels)) unsigned mipmap_levels;
  __declspec(property(get = get_bits_per_scalar_element)) unsigned bits_per_scalar_element;
  __declspec(property(get = get_data_length)) unsigned data_length;
  __declspec(property(get = get_accelerator_view)) Concurrency::accelerator_view accelerator_view;

protected:
  friend internals;
  using storage_type = texture_storage<N, texel_traits<T>::channels>;

  HCAMP_CPU_AMP explicit texture_base(const storage_type& storage) : storage_(storage) {}

  /// A staging texture is one on the accelerator that runs no kernels.
  bool is_staging() const {
    const hcamp_device* const home = internals::device(get_accelerator_view().get_accelerator());
    return hcamp_device_get_info(home)->runs_kernels == 0;
  }

  /// The storage of a new view of `count` levels.
  static storage_type viewed(const texture_base& source, unsigned first, unsigned count) {
    if (source.is_staging())
      throw_invalid_argument("a staging texture cannot have a view. Copy it to a texture on an "
                             "accelerator that runs kernels.");
    detail::check_levels(first, count, source.get_mipmap_levels());
    return source.storage_.levels(static_cast<int>(first), static_cast<int>(count));
  }

  // As in Direct3D, a read outside the texture gives zero and a write there does nothing.

  HCAMP_AMP T load(const Concurrency::index<N>& position, unsigned level_number = 0) const {
    if (level_number >= get_mipmap_levels())
      return outside();
    const mipmap_level<N> level = storage_.shape().level(static_cast<int>(level_number));
    if (!contains(level.extent, position))
      return outside();
    return format_choice<T>::apply(
        storage_.shape().bits,
        texel_load<T>{storage_.kernel_data(), level.first + place_of(level.extent, position)});
  }

  HCAMP_AMP void store(const Concurrency::index<N>& position, const T& texel) const {
    const texture_shape<N> shape = storage_.shape();
    if (contains(shape.extent, position))
      format_choice<T>::apply(shape.bits, texel_store<T>{storage_.kernel_data(),
                                                         place_of(shape.extent, position), texel});
    else
      __hcamp_outside();
  }

  storage_type storage_; ///< The runtime expects this at offset 0.

private:
  HCAMP_CPU_AMP Concurrency::extent<N> extent_at(int level) const {
    return Concurrency::extent<N>(storage_.shape().level(level).extent.at);
  }

  HCAMP_AMP static T outside() {
    __hcamp_outside();
    return T();
  }

  HCAMP_AMP static bool contains(const components<N>& lengths,
                                 const Concurrency::index<N>& position) {
    return detail::lies_within(internals::values(position), lengths, dimensions_of<N>());
  }

  HCAMP_AMP static int place_of(const components<N>& lengths,
                                const Concurrency::index<N>& position) {
    return static_cast<int>(detail::row_major(internals::values(position), lengths));
  }
};

template <class T, int N> const int texture_base<T, N>::rank;

/// Adds the operators that stand for Self::get.
template <class Self, class T, int N> class indexed_texture : public texture_base<T, N> {
public:
  HCAMP_AMP const T operator[](const Concurrency::index<N>& position) const {
    return static_cast<const Self&>(*this).get(position);
  }
  HCAMP_AMP const T operator()(const Concurrency::index<N>& position) const {
    return (*this)[position];
  }

  HCAMP_AMP const T operator[](int i0) const { return at(i0); }
  HCAMP_AMP const T operator()(int i0) const { return at(i0); }
  HCAMP_AMP const T operator()(int i0, int i1) const { return at(i0, i1); }
  HCAMP_AMP const T operator()(int i0, int i1, int i2) const { return at(i0, i1, i2); }

protected:
  HCAMP_CPU_AMP explicit indexed_texture(const typename indexed_texture::storage_type& storage)
      : texture_base<T, N>(storage) {}

private:
  template <class... Ints> HCAMP_AMP T at(Ints... position) const {
    static_assert(sizeof...(Ints) == N, "a texture takes as many indices as its rank");
    const int values[3] = {position...};
    return (*this)[Concurrency::index<N>(values)];
  }
};

} // namespace detail
} // namespace hcamp
