#include "backends/cuda/kernel.h"

#include "backends/captured_addresses.h"
#include "backends/cuda/address.h"
#include "backends/cuda/event.h"
#include "backends/cuda/exposure.h"
#include "backends/cuda/kernel_version.h"
#include "support/error.h"
#include "support/unaligned.h"

#include <algorithm>

namespace hcamp::detail::cuda {
namespace {

tuning::version::list versions_of(context& gpu, const launch_facts& facts,
                                  const hcamp_kernel& descriptor, const hcamp_image& first,
                                  const tuning::policy& rules) {
  tuning::version::list versions;
  const auto add = [&](const hcamp_image& image) {
    versions.push_back(std::make_unique<kernel_version>(
        std::make_shared<ptx_module>(gpu, descriptor, image, facts.max_tile_bytes), image,
        versions.size(), rules.ignores_size ? 0 : facts.multiprocessors));
  };
  add(first);
  for (const hcamp_image& image : std::span(descriptor.images, descriptor.image_count))
    if (image.target == HCAMP_TARGET_PTX_VERSION || image.target == HCAMP_TARGET_PTX_COARSE_X ||
        image.target == HCAMP_TARGET_PTX_COARSE_Y)
      add(image);
  return versions;
}

struct timed_launch final : tuning::lap {
  explicit timed_launch(context& gpu)
      : begin(gpu, event_with_timing), end(gpu, event_with_timing) {}

  std::optional<std::uint64_t> nanoseconds() override {
    if (driver().query_event(end.handle()) != success)
      return std::nullopt;
    return end.nanoseconds_since(begin);
  }

  event begin;
  event end;
};

} // namespace

class kernel::submission final : public tuning::launcher {
public:
  submission(kernel& owner, stream& target, std::span<std::byte> arguments, std::byte* spill,
             const hcamp_grid& grid, hcamp_exposure exposure)
      : owner_(owner), gpu_(owner.gpu_), stream_(target), arguments_(arguments), spill_(spill),
        grid_(grid), exposure_(exposure) {}

  std::unique_ptr<tuning::lap> run_timed(tuning::version& code) override {
    auto time = std::make_unique<timed_launch>(gpu_);
    time->begin.record(stream_.flushed());
    run(code);
    time->end.record(stream_.flushed());
    return time;
  }

  void run(tuning::version& code) override {
    // The most blocks in one launch. A larger domain is launched in pieces.
    constexpr axes most_blocks = {0x7fffffff, 65535, 65535};
    const auto& chosen = static_cast<const kernel_version&>(code);
    function_handle entry = chosen.entry(exposure_);
    const auto [block, blocks] = chosen.shape(grid_);
    gpu_.note_launch(owner_.location_);
    const std::span<std::byte> parameter =
        spill_ != nullptr ? std::as_writable_bytes(std::span(&spill_, 1)) : arguments_;
    for (unsigned z = 0; z < blocks[2]; z += most_blocks[2]) {
      for (unsigned y = 0; y < blocks[1]; y += most_blocks[1]) {
        grid_.first_block[1] = static_cast<std::int32_t>(y);
        grid_.first_block[2] = static_cast<std::int32_t>(z);
        store_at(arguments_.data(), owner_.descriptor_.grid_offset, grid_);
        if (spill_ != nullptr)
          gpu_.check(driver().copy(spill_, arguments_.data(), arguments_.size(), stream_.flushed()),
                     "send a kernel's arguments");
        const result outcome =
            stream_.launch({entry,
                            {blocks[0], std::min(blocks[1] - y, most_blocks[1]),
                             std::min(blocks[2] - z, most_blocks[2])},
                            block,
                            leading_tile_bytes(owner_.descriptor_) + grid_.dynamic_tile_bytes,
                            parameter});
        if (outcome != success)
          gpu_.check(outcome, concat("launch the kernel at ", owner_.location_));
      }
    }
  }

private:
  kernel& owner_;
  context& gpu_;
  stream& stream_;
  std::span<std::byte> arguments_;
  std::byte* spill_;
  hcamp_grid grid_;
  hcamp_exposure exposure_;
};

kernel::kernel(context& gpu, launch_facts& facts, const hcamp_kernel& descriptor,
               const hcamp_image& image, const tuning::policy& rules)
    : gpu_(gpu), facts_(facts), descriptor_(descriptor), location_(descriptor.location),
      is_adjustable_(is_adjustable(static_cast<const char*>(image.code))),
      tuner_(location_, versions_of(gpu, facts, descriptor, image, rules), rules) {}

void kernel::require_room(const hcamp_grid& grid) const {
  if (const std::uint32_t bytes = descriptor_.tile_bytes + grid.dynamic_tile_bytes;
      bytes > facts_.max_tile_bytes)
    throw error(HCAMP_FAILED, "cannot launch the kernel at ", location_,
                " on accelerator \"cuda:", facts_.ordinal, "\": it needs ", bytes,
                " bytes of tile memory, and this GPU has ", facts_.max_tile_bytes,
                ". Ask for no more than get_max_tile_static_size() gives, or choose another "
                "accelerator, such as \"simd\".");
}

void kernel::load_all_versions() {
  const context::scope current(gpu_);
  for (int exposure = is_adjustable_ ? 0 : HCAMP_EXPOSED_TO_HOST; exposure < HCAMP_EXPOSURES;
       ++exposure)
    for (const std::unique_ptr<tuning::version>& each : tuner_.versions())
      if (const auto& code = static_cast<const kernel_version&>(*each);
          each == tuner_.versions().front() || code.may_be_safe_bet())
        code.entry(static_cast<hcamp_exposure>(exposure));
}

void kernel::launch(stream& target, std::span<std::byte> arguments, std::size_t grid_offset,
                    std::byte* spill) {
  const auto grid = value_at<hcamp_grid>(arguments.data(), grid_offset);
  require_room(grid);
  const std::span captures(descriptor_.captures, descriptor_.capture_count);
  const hcamp_exposure exposure =
      is_adjustable_ && !facts_.is_mapped_by_peer
          ? exposure_of(captures, arguments, facts_.ordinal, facts_.pool)
          : HCAMP_EXPOSED_TO_HOST;
  if (!facts_.uses_host_addresses)
    backend::translate_addresses(captures, arguments, find_alias);
  if (backend::may_wait_for_host(descriptor_))
    facts_.has_run_open_ended_kernel = true;
  textures_.bind(arguments);
  // Making a graph may wait for the GPU too.
  if (facts_.has_run_open_ended_kernel)
    target.set_gathering(false);
  submission queue(*this, target, arguments, spill, grid, exposure);
  tuner_.launch({arguments, grid, exposure}, !facts_.has_run_open_ended_kernel, queue);
}

} // namespace hcamp::detail::cuda
