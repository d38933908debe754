#include "backends/cuda/kernel_version.h"

#include "backends/cuda/known_values.h"
#include "support/error.h"

#include <algorithm>

namespace hcamp::detail::cuda {

kernel_version::kernel_version(std::shared_ptr<ptx_module> code, const hcamp_image& image,
                               std::size_t number, unsigned multiprocessors)
    : code_(std::move(code)), plan_(image), style_(usual_style(code_->descriptor(), plan_)),
      multiprocessors_(multiprocessors), number_(number) {}

std::string kernel_version::name() const {
  std::string text =
      concat("version ", number_, " (", plan_.threads[1], " by ", plan_.threads[0], ")");
  if (!is_tiled())
    text += concat(", blocks of ", style_.threads, " in up to ", style_.rows, " rows");
  return has_constants_ ? text + ", known values" : text;
}

tuning::prospect kernel_version::prospect_in(const tuning::launch_request& request) const {
  const tuning::prospect best =
      may_be_safe_bet() ? tuning::prospect::safe_bet : tuning::prospect::worth_a_trial;
  if (plan_.threads[0] * plan_.threads[1] * plan_.tiles == 1 || plan_.has(HCAMP_PTX_WAVEFRONTS) ||
      multiprocessors_ == 0)
    return best;
  // Threads at the domain's edge run one at a time.
  constexpr unsigned fewest_patches_to_edge = 4;
  const auto is_mostly_edge = [&](int axis, unsigned spacing) {
    const unsigned span = plan_.threads[axis] * spacing;
    const auto length = static_cast<unsigned>(request.grid.extent[axis]);
    return length % span != 0 && length < fewest_patches_to_edge * span;
  };
  if (!is_tiled() && (is_mostly_edge(0, plan_.spacing) || is_mostly_edge(1, 1)))
    return tuning::prospect::poor;

  const auto [threads, blocks] = shape(request.grid);
  const unsigned block_threads = threads[0] * threads[1] * threads[2];
  const double warps_each =
      1.0 * blocks[0] * blocks[1] * blocks[2] * block_threads / warp_threads / multiprocessors_;
  // With fewer, a multiprocessor has nothing to do while a warp waits for memory.
  constexpr double warps_to_fill = 24;
  constexpr double warps_to_try = 2;
  if (warps_each >= warps_to_fill && block_threads >= warp_threads)
    return best;
  return warps_each >= warps_to_try ? tuning::prospect::worth_a_trial : tuning::prospect::poor;
}

tuning::version::list kernel_version::rearranged(const tuning::launch_request& request) {
  list others;
  if (is_tiled() || plan_.spacing > warp_threads)
    return others;
  std::vector tried = {shape(request.grid)};
  for (const block_style style : {block_style{256, 2}, {256, 8}, {256, 16}, {128, 4}, {64, 2}}) {
    auto other = std::make_unique<kernel_version>(*this);
    other->style_ = style;
    if (const block_shape found = other->shape(request.grid);
        std::ranges::count(tried, found) == 0) {
      tried.push_back(found);
      others.push_back(std::move(other));
    }
  }
  return others;
}

std::unique_ptr<tuning::version> kernel_version::specialised(const tuning::launch_request& request,
                                                             const std::vector<bool>& is_steady) {
  // These differ between the pieces of one launch.
  std::vector<bool> is_known = is_steady;
  const std::size_t pieces = code_->descriptor().grid_offset + offsetof(hcamp_grid, first_block);
  std::fill_n(is_known.begin() + pieces / sizeof(std::int32_t), HCAMP_AXES, false);
  specialised_ptx ptx = with_known_values(code_->text(), request.arguments, is_known);
  if (ptx.constants.empty())
    return nullptr;
  auto special = std::make_unique<kernel_version>(*this);
  special->code_ = code_->with_text(std::move(ptx.text));
  std::ranges::copy(ptx.constants, std::back_inserter(special->plan_.requirements));
  special->has_constants_ = true;
  return special;
}

} // namespace hcamp::detail::cuda
