/// \file
/// The copies behind graphics::copy, graphics::copy_async and texture's constructors.
#pragma once

#include <hcamp/amp/graphics/texture_base.h>
#include <hcamp/core/detail/transfer.h>

#include <iterator>
#include <vector>

namespace hcamp {
namespace detail {

inline Concurrency::completion_future start_copy(const hcamp_region& from, const hcamp_region& to) {
  event_handle event;
  throw_if_failed(hcamp_region_copy(&from, &to, event.receiver()));
  return detail::future_of_copy<Concurrency::completion_future>(event);
}

/// A box of texels in the most detailed level of a texture or view.
template <class T, int N> class texture_section {
public:
  texture_section(const texture_base<T, N>& whole, const Concurrency::index<N>& origin,
                  const Concurrency::extent<N>& extent)
      : shape_(internals::storage(whole).shape()), extent_(internals::values(extent)),
        buffer_(internals::storage(whole).buffer()),
        texel_bytes_(internals::storage(whole).texel_bytes()) {
    check_has_texels(buffer_);
    detail::check_section(internals::values(origin), extent_, shape_.extent, HCAMP_DIALECT_AMP);
    offset_ = internals::storage(whole).offset() +
              detail::row_major(internals::values(origin), shape_.extent) * texel_bytes_;
  }

  explicit texture_section(const texture_base<T, N>& whole)
      : texture_section(whole, Concurrency::index<N>(), whole.get_extent()) {}

  Concurrency::completion_future fill(const void* from, std::int64_t bytes) const {
    return start_copy(in_host_memory(from, bytes), region());
  }

  Concurrency::completion_future read(void* to, std::int64_t bytes) const {
    return start_copy(region(), in_host_memory(to, bytes));
  }

  template <class Iterator, only_if<is_contiguous<Iterator, T>::value> = 0>
  Concurrency::completion_future fill_from_range(Iterator first, Iterator last) const {
    detail::check_natural_bits<T>(shape_.bits);
    check_host_side(last - first, count(), "elements");
    return fill(std::addressof(*first), count() * texel_bytes_);
  }

  template <class Iterator, only_if<!is_contiguous<Iterator, T>::value> = 0>
  Concurrency::completion_future fill_from_range(Iterator first, Iterator last) const {
    const std::vector<T> texels(first, last);
    return finished(fill_from_range(texels.begin(), texels.end()));
  }

  template <class Iterator, only_if<is_contiguous<Iterator, T>::value> = 0>
  Concurrency::completion_future read_to_iterator(Iterator first) const {
    detail::check_natural_bits<T>(shape_.bits);
    return read(std::addressof(*first), count() * texel_bytes_);
  }

  template <class Iterator, only_if<!is_contiguous<Iterator, T>::value> = 0>
  Concurrency::completion_future read_to_iterator(Iterator first) const {
    std::vector<T> texels(count());
    const Concurrency::completion_future done = finished(read_to_iterator(texels.begin()));
    std::copy(texels.begin(), texels.end(), first);
    return done;
  }

  hcamp_region region() const {
    return {buffer_, offset_, texel_bytes_, extent_.at, shape_.extent.at, N};
  }

private:
  std::int64_t count() const { return static_cast<std::int64_t>(detail::element_count(extent_)); }

  hcamp_region in_host_memory(const void* memory, std::int64_t bytes) const {
    if (memory == nullptr)
      throw_invalid_argument("cannot copy between a texture and a null pointer.");
    check_host_side(bytes, count() * texel_bytes_, "bytes");
    return {nullptr, reinterpret_cast<std::uintptr_t>(memory), texel_bytes_, extent_.at, extent_.at,
            N};
  }

  static Concurrency::completion_future finished(Concurrency::completion_future copy) {
    copy.get();
    return copy;
  }

  texture_shape<N> shape_;
  components<N> extent_;
  hcamp_buffer* buffer_;
  std::uint32_t texel_bytes_;
  std::uint64_t offset_;
};

template <class T, int N>
void check_same_bits(const texture_base<T, N>& from, const texture_base<T, N>& to) {
  check_has_texels(internals::storage(from).buffer());
  check_has_texels(internals::storage(to).buffer());
  check_alike(std::to_string(from.get_bits_per_scalar_element()),
              std::to_string(to.get_bits_per_scalar_element()), "bits per scalar element");
}

template <class T, int N>
Concurrency::completion_future copy_all_levels(const texture_base<T, N>& from,
                                               const texture_base<T, N>& to) {
  detail::check_same_bits(from, to);
  check_alike(components_text<N>(internals::storage(from).shape().extent).c_str(),
              components_text<N>(internals::storage(to).shape().extent).c_str(), "extent");
  check_alike(std::to_string(from.get_mipmap_levels()), std::to_string(to.get_mipmap_levels()),
              "mipmap levels");
  return start_copy(internals::storage(from).all_levels(), internals::storage(to).all_levels());
}

template <class T, int N>
Concurrency::completion_future
copy_section(const texture_base<T, N>& from, const Concurrency::index<N>& from_origin,
             const texture_base<T, N>& to, const Concurrency::index<N>& to_origin,
             const Concurrency::extent<N>& extent) {
  detail::check_same_bits(from, to);
  if (from.get_mipmap_levels() > 1 || to.get_mipmap_levels() > 1)
    throw_invalid_argument("cannot copy a section between textures with several mipmap levels. "
                           "Use a texture_view of one level.");
  if (internals::storage(from).buffer() == internals::storage(to).buffer() &&
      internals::storage(from).offset() == internals::storage(to).offset())
    throw_invalid_argument("cannot copy a section of a texture to the same texture. Copy it "
                           "through another one.");
  return start_copy(texture_section<T, N>(from, from_origin, extent).region(),
                    texture_section<T, N>(to, to_origin, extent).region());
}

} // namespace detail
} // namespace hcamp
