/// \file
/// The three views of a texture. Copies of a view share its data, and keep that data alive;
/// kernels capture views by value.
#pragma once

#include <hcamp/amp/graphics/sampling.h>
#include <hcamp/amp/graphics/texture.h>

namespace hcamp {
namespace detail {

// The rules for making a view in a kernel are checked in the host pass alone, because the kernel
// pass takes any lambda without a restriction for kernel code.
#ifdef __HCC_ACCELERATOR__
constexpr bool is_kernel_pass = true;
#else
constexpr bool is_kernel_pass = false;
#endif

template <class T, int N>
HCAMP_AMP texture_storage<N, texel_traits<T>::channels>
writable_in_kernel(const texture_base<T, N>& source) {
  static_assert(is_kernel_pass || texel_traits<T>::channels == 1,
                "a kernel cannot make a writable view of a texture of short vectors; make the "
                "view on the host and capture it");
  return internals::storage(source).levels(0, 1);
}

} // namespace detail
} // namespace hcamp

namespace Concurrency {
namespace graphics {

/// Writes the most detailed level of any texture.
template <class T, int N> class writeonly_texture_view : public hcamp::detail::texture_base<T, N> {
  using base = hcamp::detail::texture_base<T, N>;

public:
  HCAMP_CPU writeonly_texture_view(texture<T, N>& source) : base(base::viewed(source, 0, 1)) {}
  HCAMP_AMP writeonly_texture_view(texture<T, N>& source)
      : base(hcamp::detail::writable_in_kernel(source)) {}

  HCAMP_AMP void set(const index<N>& position, const T& texel) const {
    this->store(position, texel);
  }
};

/// Writes one level of any texture, and reads it if T is int, uint or float.
template <class T, int N>
class texture_view : public hcamp::detail::indexed_texture<texture_view<T, N>, T, N> {
  using base = hcamp::detail::indexed_texture<texture_view, T, N>;

public:
  HCAMP_CPU texture_view(texture<T, N>& source, unsigned level)
      : base(base::viewed(source, level, 1)) {}
  HCAMP_CPU texture_view(texture<T, N>& source) : texture_view(source, 0) {}
  HCAMP_AMP texture_view(texture<T, N>& source) : base(hcamp::detail::writable_in_kernel(source)) {}

  HCAMP_AMP const T get(const index<N>& position) const {
    static_assert(hcamp::detail::texel_traits<T>::is_single_word,
                  "only a writable texture_view of int, uint or float can be read; read others "
                  "through a texture_view<const T, N>");
    return this->load(position);
  }

  HCAMP_AMP void set(const index<N>& position, const T& texel) const {
    this->store(position, texel);
  }
};

/// Reads and samples a range of levels. Level numbers count from the first one in the range.
template <class T, int N>
class texture_view<const T, N>
    : public hcamp::detail::indexed_texture<texture_view<const T, N>, T, N> {
  using base = hcamp::detail::indexed_texture<texture_view, T, N>;
  using traits = hcamp::detail::texel_traits<T>;
  using internals = hcamp::detail::internals;

public:
  using value_type = const T;
  /// From 0 to 1 across the texture; x runs along the last dimension.
  using coordinates_type = typename short_vector<float, N>::type;
  using gather_return_type = short_vector_of<typename traits::scalar, 4>;

  /// Has all the levels.
  HCAMP_CPU texture_view(const texture<T, N>& source)
      : texture_view(source, 0, source.get_mipmap_levels()) {}
  HCAMP_AMP texture_view(const texture<T, N>& source) : base(internals::storage(source)) {
    static_assert(hcamp::detail::is_kernel_pass || traits::channels > 1 || traits::is_double,
                  "a kernel cannot make a read-only view of a texture of scalars; make the view "
                  "on the host and capture it");
  }
  HCAMP_CPU_AMP texture_view(const texture_view<T, N>& source) : base(internals::storage(source)) {}

  HCAMP_CPU texture_view(const texture<T, N>& source, unsigned first_level, unsigned levels = 1)
      : base(base::viewed(source, first_level, levels)) {}
  HCAMP_CPU texture_view(const texture_view& source, unsigned first_level, unsigned levels = 1)
      : base(base::viewed(source, first_level, levels)) {}

  HCAMP_AMP const T get(const index<N>& position, unsigned level = 0) const {
    return this->load(position, level);
  }

  HCAMP_AMP const T sample(const sampler& settings, const coordinates_type& coordinates,
                           float level_of_detail = 0) const {
    static_assert(traits::can_be_filtered, "only a texture of float, norm or unorm can be sampled");
    const hcamp::detail::texel_sample<T, N> action{request(settings, coordinates), level_of_detail};
    return action.request.offered_to_hardware(run(action), level_of_detail);
  }

  template <filter_mode Filter = filter_linear, address_mode Address = address_clamp>
  HCAMP_AMP const T sample(const coordinates_type& coordinates, float level_of_detail = 0) const {
    return sample(predefined<Filter, Address>(), coordinates, level_of_detail);
  }

/// One channel of the four texels that a linear filter would blend in the first level.
#define HCAMP_GATHER(name, channel)                                                                \
  HCAMP_AMP const gather_return_type name(const sampler& settings,                                 \
                                          const coordinates_type& coordinates) const {             \
    return gather<channel>(settings, coordinates);                                                 \
  }                                                                                                \
  template <address_mode Address = address_clamp>                                                  \
  HCAMP_AMP const gather_return_type name(const coordinates_type& coordinates) const {             \
    return gather<channel>(predefined<filter_linear, Address>(), coordinates);                     \
  }

  HCAMP_GATHER(gather_red, 0)
  HCAMP_GATHER(gather_green, 1)
  HCAMP_GATHER(gather_blue, 2)
  HCAMP_GATHER(gather_alpha, 3)
#undef HCAMP_GATHER

private:
  template <filter_mode Filter, address_mode Address> HCAMP_AMP static sampler predefined() {
    static_assert(Filter == filter_point || Filter == filter_linear,
                  "the filter_mode must be filter_point or filter_linear");
    static_assert(Address >= address_wrap && Address <= address_clamp,
                  "the address_mode must be address_wrap, address_mirror or address_clamp; "
                  "address_border needs a sampler, which holds the border color");
    return internals::make<sampler>(Filter, Address);
  }

  template <int Channel>
  HCAMP_AMP gather_return_type gather(const sampler& settings,
                                      const coordinates_type& coordinates) const {
    static_assert(N == 2 && traits::can_be_filtered,
                  "only a texture of rank 2 that holds float, norm or unorm can be gathered from");
    return gather_return_type(
        run(hcamp::detail::texel_gather<T, N, Channel>{request(settings, coordinates)}));
  }

  HCAMP_AMP hcamp::detail::sampling<T, N> request(const sampler& settings,
                                                  const coordinates_type& coordinates) const {
    return {this->storage_.kernel_data(), this->storage_.shape(), settings, coordinates};
  }

  template <class Action> HCAMP_AMP typename Action::result run(const Action& action) const {
    return hcamp::detail::format_choice<T>::apply(this->storage_.shape().bits, action);
  }
};

} // namespace graphics
} // namespace Concurrency
