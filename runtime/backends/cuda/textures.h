/// \file
/// Gives a kernel the texture objects through which the texture unit reads its textures in place.
#pragma once

#include "backends/cuda/context.h"

#include <hcamp/kernel_abi.h>

#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace hcamp::detail::cuda {

class sampled_textures {
public:
  /// Throws if the kernel samples and HCAMP_TEXTURE_UNIT holds nothing that it knows.
  sampled_textures(context& gpu, const hcamp_kernel& descriptor);
  sampled_textures(const sampled_textures&) = delete;
  sampled_textures& operator=(const sampled_textures&) = delete;
  ~sampled_textures();

  /// Switches the launch to the texture unit, if that can read all of the textures. Thread-safe.
  /// The context must be current.
  void bind(std::span<std::byte> arguments);

private:
  /// The arguments of `__hcamp_texture` that follow the address.
  enum word { width, height, channels, bits, is_normalized, is_signed, filter, address, border };
  static constexpr std::size_t word_count = border + 4;

  /// See HCAMP_PTX_TEXTURE.
  struct note {
    std::uint32_t object_offset = 0;
    std::uint32_t view_offset = 0;
    std::array<std::pair<char, std::uint32_t>, word_count> words{};
  };

  struct request {
    auto operator<=>(const request&) const = default;

    const std::byte* texels;
    std::uint64_t allocation; ///< An object must not outlive the memory that it was made for.
    std::array<std::uint32_t, word_count> words{};
  };

  static texture_handle create(const request& wanted);
  texture_handle find(const request& wanted);
  void drop_stale_objects();

  context& gpu_;
  std::vector<note> notes_;
  std::uint32_t switch_offset_ = 0;
  std::mutex mutex_;
  std::map<request, texture_handle> objects_; ///< 0 where the driver has refused.
  std::size_t next_sweep_ = 0;
};

} // namespace hcamp::detail::cuda
