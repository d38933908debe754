/// \file
/// One of a kernel's images, with the shape of its blocks.
#pragma once

#include "backends/cuda/block_shape.h"
#include "backends/cuda/module.h"
#include "backends/tuning/version.h"

namespace hcamp::detail::cuda {

class kernel_version final : public tuning::version {
public:
  /// Coarse code is a safe bet for the launches that still fill this many multiprocessors.
  kernel_version(std::shared_ptr<ptx_module> code, const hcamp_image& image, std::size_t number,
                 unsigned multiprocessors);

  std::string name() const override;
  bool serves(const tuning::launch_request& request) const override {
    return plan_.serves(code_->descriptor(), request.grid, request.arguments);
  }
  tuning::prospect prospect_in(const tuning::launch_request& request) const override;
  void load(const tuning::launch_request& request) override {
    entry(static_cast<hcamp_exposure>(request.mode));
  }
  list rearranged(const tuning::launch_request& request) override;
  std::unique_ptr<version> specialised(const tuning::launch_request& request,
                                       const std::vector<bool>& is_steady) override;

  bool may_be_safe_bet() const { return plan_.has(HCAMP_PTX_SAFE_BET); }
  function_handle entry(hcamp_exposure exposure) const { return code_->entry(exposure); }
  block_shape shape(const hcamp_grid& grid) const {
    return shape_of(code_->descriptor(), grid, plan_, style_);
  }

private:
  bool is_tiled() const { return (code_->descriptor().flags & HCAMP_KERNEL_TILED) != 0; }

  std::shared_ptr<ptx_module> code_;
  mapping plan_;
  block_style style_;
  unsigned multiprocessors_;
  std::size_t number_; ///< Among the kernel's images for NVIDIA's GPUs.
  bool has_constants_ = false;
};

} // namespace hcamp::detail::cuda
