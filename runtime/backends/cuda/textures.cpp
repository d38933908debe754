#include "backends/cuda/textures.h"

#include "backends/cuda/ptx_notes.h"
#include "process/deferred_errors.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/unaligned.h"

#include <hcamp/ptx_mapping.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace hcamp::detail::cuda {
namespace {

/// A queued launch may be using any object whose memory still exists, so none of those can go.
constexpr std::size_t most_texture_objects = 16384;

bool is_texture_unit_wanted() {
  const std::string_view wish = variable("HCAMP_TEXTURE_UNIT");
  if (!wish.empty() && wish != "off")
    throw error(HCAMP_INVALID_ARGUMENT, "HCAMP_TEXTURE_UNIT is \"", wish,
                "\". Set it to off, or unset it.");
  return wish.empty();
}

/// No two allocations of a process have the same number. Freed memory has 0.
std::uint64_t allocation_at(const std::byte* address) {
  const pointer_attribute wanted = pointer_attribute::allocation;
  std::uint64_t number = 0;
  void* answer = &number;
  driver().pointer_attributes(1, &wanted, &answer, address);
  return number;
}

} // namespace

sampled_textures::sampled_textures(context& gpu, const hcamp_kernel& descriptor) : gpu_(gpu) {
  for (const hcamp_image& image : std::span(descriptor.images, descriptor.image_count)) {
    if (image.target != HCAMP_TARGET_PTX_VERSION)
      continue;
    const std::string_view ptx = static_cast<const char*>(image.code);
    read_lines(ptx, HCAMP_PTX_TEXTURE_UNIT, [this](std::istream& line) { line >> switch_offset_; });
    read_lines(ptx, HCAMP_PTX_TEXTURE, [this](std::istream& line) {
      note& added = notes_.emplace_back();
      line >> added.object_offset >> added.view_offset;
      for (auto& [kind, number] : added.words)
        line >> kind >> number;
    });
  }
  if (!notes_.empty() && !is_texture_unit_wanted())
    notes_.clear();
}

sampled_textures::~sampled_textures() {
  for (const auto& [wanted, object] : objects_)
    if (object != 0)
      deferring_errors([&] {
        const context::scope current(gpu_);
        driver().destroy_texture(object);
      });
}

void sampled_textures::bind(std::span<std::byte> arguments) {
  if (notes_.empty())
    return;
  const std::lock_guard lock(mutex_);
  for (const note& each : notes_) {
    const auto view = value_at<hcamp_bound_view>(arguments.data(), each.view_offset);
    // The texture unit's cache would not see the kernel's own stores.
    if (view.overlap == HCAMP_OVERLAP_OF_SECTIONS)
      return;
    const auto* const texels = static_cast<const std::byte*>(view.data);
    request wanted{texels, allocation_at(texels)};
    std::ranges::transform(each.words, wanted.words.begin(), [&](const auto& source) {
      const auto [kind, number] = source;
      return kind == '@' ? value_at<std::uint32_t>(arguments.data(), number) : number;
    });
    const texture_handle object = find(wanted);
    if (object == 0)
      return;
    store_at(arguments.data(), each.object_offset, object);
  }
  store_at(arguments.data(), switch_offset_, std::uint32_t{1});
}

texture_handle sampled_textures::find(const request& wanted) {
  if (const auto known = objects_.find(wanted); known != objects_.end())
    return known->second;
  if (next_sweep_-- == 0) {
    drop_stale_objects();
    next_sweep_ = objects_.size();
  }
  return objects_.size() < most_texture_objects ? objects_[wanted] = create(wanted) : 0;
}

void sampled_textures::drop_stale_objects() {
  std::erase_if(objects_, [](const auto& entry) {
    const auto& [wanted, object] = entry;
    const bool is_stale = allocation_at(wanted.texels) != wanted.allocation;
    if (is_stale && object != 0)
      driver().destroy_texture(object);
    return is_stale;
  });
}

/// The driver refuses a texture that is too large, or whose start or rows are not aligned.
texture_handle sampled_textures::create(const request& wanted) {
  using enum texel_format;
  const auto& given = wanted.words;
  const bool has_bytes = given[bits] == 8;
  // A single row may have any length.
  constexpr std::size_t pitch_alignment = 32;
  const std::size_t row_bytes = std::size_t{given[width]} * given[channels] * given[bits] / 8;
  const texture_memory memory{.texels = wanted.texels,
                              .format = given[is_normalized] == 0 ? (given[bits] == 16 ? f16 : f32)
                                        : given[is_signed] != 0   ? (has_bytes ? s8 : s16)
                                                                  : (has_bytes ? u8 : u16),
                              .channels = given[channels],
                              .width = given[width],
                              .height = given[height],
                              .pitch = given[height] == 1
                                           ? (row_bytes + pitch_alignment - 1) & -pitch_alignment
                                           : row_bytes};

  // In the order of Direct3D's numbers, which start at 1.
  constexpr std::array modes = {texture_address::wrap, texture_address::mirror,
                                texture_address::clamp, texture_address::border};
  const texture_address mode = modes.at(given[address] - 1);
  texture_sampler sampler{.address = {mode, mode, mode},
                          .filter =
                              given[filter] == 0 ? texture_filter::point : texture_filter::linear,
                          .border = {}};
  for (std::size_t channel = 0; channel < sampler.border.size(); ++channel) {
    float& value = sampler.border[channel] = std::bit_cast<float>(given[border + channel]);
    if (given[is_normalized] != 0)
      value = std::isnan(value) ? 0 : std::clamp(value, given[is_signed] != 0 ? -1.0F : 0.0F, 1.0F);
  }
  texture_handle object = 0;
  return driver().create_texture(&object, &memory, &sampler, nullptr) == success ? object : 0;
}

} // namespace hcamp::detail::cuda
