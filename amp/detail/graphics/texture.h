/// \file
/// Concurrency::graphics::texture.
#pragma once

#include <hcamp/amp/graphics/texture_transfer.h>

#include <utility>

namespace hcamp {
namespace detail {

template <class... Views> struct is_placement : std::false_type {};
template <> struct is_placement<> : std::true_type {};
template <class Home, class... Associated>
struct is_placement<Home, Associated...>
    : std::integral_constant<bool,
                             std::is_convertible<Home, Concurrency::accelerator_view>::value &&
                                 sizeof...(Associated) <= 1 && is_placement<Associated...>::value> {
};

} // namespace detail
} // namespace hcamp

namespace Concurrency {
namespace graphics {

/// An image of rank 1 to 3 on one accelerator, which kernels read and write a whole texel at a
/// time. Kernels capture textures by reference. Copies are deep.
///
/// Each constructor may end with a placement: nothing for the default accelerator, an
/// accelerator_view or, for a staging texture, a view of "cpu" and the view that it is copied to.
template <class T, int N>
class texture : public hcamp::detail::indexed_texture<texture<T, N>, T, N> {
  using base = hcamp::detail::indexed_texture<texture, T, N>;
  using storage_type = typename base::storage_type;
  using traits = hcamp::detail::texel_traits<T>;
  using extent_type = Concurrency::extent<N>;
  using queue_type = Concurrency::accelerator_view;
  using internals = hcamp::detail::internals;
  template <int Rank, int Wanted> using if_rank = hcamp::detail::only_if<Rank == Wanted>;
  template <class... Views>
  using if_placement = hcamp::detail::only_if<hcamp::detail::is_placement<Views...>::value>;

  static_assert(N >= 1 && N <= 3, "the rank of a texture must be 1, 2 or 3");
  static_assert(!std::is_const<T>::value,
                "only a texture_view can have const elements; use a const texture");
  static_assert(!traits::is_double || traits::channels <= 2,
                "a texture cannot hold double_3 or double_4");
  static_assert(!traits::is_normalized || traits::channels != 3,
                "a texture cannot hold norm_3 or unorm_3");

public:
  /// The texels start undefined. Each scalar has the size of its type.
  template <class... Placement, if_placement<Placement...> = 0>
  texture(const extent_type& shape, const Placement&... placement)
      : texture(shape, natural_bits(), placement...) {}

  template <class... Placement, if_placement<Placement...> = 0>
  texture(const extent_type& shape, unsigned bits_per_scalar, const Placement&... placement)
      : texture(shape, bits_per_scalar, 1U, placement...) {}

  /// 0 levels ask for all of them, down to one texel.
  template <class... Placement, if_placement<Placement...> = 0>
  texture(const extent_type& shape, unsigned bits_per_scalar, unsigned levels,
          const Placement&... placement)
      : texture(hcamp::detail::checked_shape<T>(internals::values(shape), bits_per_scalar, levels),
                placement...) {}

  template <class Iterator, class... Placement, hcamp::detail::if_iterator<Iterator> = 0,
            if_placement<Placement...> = 0>
  texture(const extent_type& shape, Iterator first, Iterator last, const Placement&... placement)
      : texture(shape, unsigned{traits::natural_bits}, placement...) {
    hcamp::detail::texture_section<T, N>(*this).fill_from_range(first, last).get();
  }

  /// `source` holds the texels in the texture's own format.
  template <class... Placement, if_placement<Placement...> = 0>
  texture(const extent_type& shape, const void* source, unsigned source_bytes,
          unsigned bits_per_scalar, const Placement&... placement)
      : texture(shape, bits_per_scalar, placement...) {
    hcamp::detail::texture_section<T, N>(*this).fill(source, source_bytes).get();
  }

  /// Every constructor above also takes the lengths in place of an extent.
  template <class... Rest, int M = N, if_rank<M, 1> = 0>
  texture(int e0, Rest&&... rest) : texture(extent_type(e0), std::forward<Rest>(rest)...) {}
  template <class... Rest, int M = N, if_rank<M, 2> = 0>
  texture(int e0, int e1, Rest&&... rest)
      : texture(extent_type(e0, e1), std::forward<Rest>(rest)...) {}
  template <class... Rest, int M = N, if_rank<M, 3> = 0>
  texture(int e0, int e1, int e2, Rest&&... rest)
      : texture(extent_type(e0, e1, e2), std::forward<Rest>(rest)...) {}

  /// A copy of every level of the source. With no placement, it is on the source's accelerator.
  texture(const texture& source)
      : texture(source, source.get_accelerator_view(), source.associated_) {}
  texture(const texture_view<T, N>& source) : texture(source, source.get_accelerator_view()) {}
  texture(const texture_view<const T, N>& source)
      : texture(source, source.get_accelerator_view()) {}

  template <class Source, class... Associated, if_placement<queue_type, Associated...> = 0>
  texture(const hcamp::detail::indexed_texture<Source, T, N>& source, const queue_type& home,
          const Associated&... associated)
      : texture(shape_of(source), home, associated...) {
    hcamp::detail::copy_all_levels(source, *this).get();
  }

  /// Leaves `other` with no texels. Views of it go on naming the data, which is now this texture's.
  texture(texture&& other) noexcept
      // NOLINTNEXTLINE(performance-move-constructor-init): `other` keeps its accelerator_view.
      : base(other.storage_), associated_(other.associated_) {
    other.storage_ = storage_type();
  }

  /// Takes on the other texture's shape and accelerator. Existing views keep the earlier data.
  texture& operator=(const texture& other) {
    if (this != &other)
      *this = texture(other);
    return *this;
  }

  texture& operator=(texture&& other) noexcept {
    if (this != &other) {
      this->storage_ = other.storage_;
      associated_ = other.associated_;
      other.storage_ = storage_type();
    }
    return *this;
  }

  ~texture() = default;

  void copy_to(texture& target) const { hcamp::detail::copy_all_levels(*this, target).get(); }
  void copy_to(const writeonly_texture_view<T, N>& target) const {
    hcamp::detail::copy_all_levels(*this, target).get();
  }

  /// A staging texture's bytes, until a copy next uses them. Null for any other texture.
  void* data() { return this->is_staging() ? this->storage_.template host_data<char>() : nullptr; }
  const void* data() const {
    return this->is_staging() ? this->storage_.template host_data<const char>() : nullptr;
  }

  /// In bytes. Only a staging texture has pitches.
  unsigned get_row_pitch() const {
    static_assert(N >= 2, "only a texture of rank 2 or 3 has a row_pitch");
    if (!this->is_staging())
      hcamp::detail::throw_invalid_argument(
          "only a staging texture has a pitch. Copy this texture to one on \"cpu\".");
    return this->get_extent()[N - 1] * this->storage_.texel_bytes();
  }

  unsigned get_depth_pitch() const {
    static_assert(N == 3, "only a texture of rank 3 has a depth_pitch");
    return this->get_extent()[1] * get_row_pitch();
  }

  queue_type get_associated_accelerator_view() const { return associated_; }

  __declspec(property(get = get_row_pitch)) unsigned row_pitch;
  __declspec(property(get = get_depth_pitch)) unsigned depth_pitch;
  __declspec(property(get =
                          get_associated_accelerator_view)) queue_type associated_accelerator_view;

  HCAMP_AMP const T get(const index<N>& position) const { return this->load(position); }

  HCAMP_AMP void set(const index<N>& position, const T& texel) {
    static_assert(traits::is_single_word, "only a texture of int, uint or float can be written "
                                          "directly; write others through a texture_view");
    this->store(position, texel);
  }

private:
  using shape_type = hcamp::detail::texture_shape<N>;

  explicit texture(const shape_type& shape) : texture(shape, accelerator().get_default_view()) {}
  texture(const shape_type& shape, const queue_type& home) : texture(shape, home, home) {}
  texture(const shape_type& shape, const queue_type& home, const queue_type& associated)
      : base(storage_type(shape, internals::queue(home))), associated_(associated) {}

  static unsigned natural_bits() {
    static_assert(!traits::is_normalized,
                  "a texture of norm or unorm needs its bits per scalar element: 8 or 16");
    return traits::natural_bits;
  }

  static shape_type shape_of(const hcamp::detail::texture_base<T, N>& source) {
    hcamp::detail::check_has_texels(internals::storage(source).buffer());
    return internals::storage(source).shape();
  }

  queue_type associated_;
};

} // namespace graphics
} // namespace Concurrency
