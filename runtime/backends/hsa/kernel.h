/// \file
/// A kernel in a loaded code object, and the mapping of a launch onto dispatch packets.
#pragma once

#include "backends/backend.h"
#include "backends/hsa/address_space.h"

#include <functional>

namespace hcamp::detail::hsa {

/// All the kernels of one source file. The image's bytes must outlive it.
class executable {
public:
  executable(const context& gpu, const hcamp_image& image, const std::string& wanted);
  executable(const executable&) = delete;
  executable& operator=(const executable&) = delete;
  ~executable() { unload(); }

  hsa_executable_t handle() const { return handle_; }

private:
  void unload() noexcept;

  const context& gpu_;
  hsa_code_object_reader_t reader_{};
  hsa_executable_t handle_{};
};

class kernel final : public backend::kernel {
public:
  kernel(const context& gpu, std::shared_ptr<const executable> code, const hcamp_kernel& descriptor,
         const hcamp_image& image);

  static std::string name_of(const hcamp_kernel& descriptor);
  const kernel_name& name() const { return name_; }

  /// Makes the pointers to locked memory, among the arguments, fit for the GPU.
  void translate_pointers(std::span<std::byte> arguments, address_space& memory) const;
  /// Calls `dispatch` for each piece of the launch, once the arguments are set for it.
  void
  for_each_piece(std::span<std::byte> arguments, std::size_t grid_offset,
                 const std::function<void(const hsa_kernel_dispatch_packet_t&)>& dispatch) const;

private:
  const context& gpu_;
  std::shared_ptr<const executable> code_;
  kernel_name name_;
  bool is_tiled_;
  std::span<const hcamp_capture> captures_;
  hsa_kernel_dispatch_packet_t packet_{}; ///< What all launches have in common.
};

} // namespace hcamp::detail::hsa
