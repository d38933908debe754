/// \file
/// Finds, for a kernel in a code object, hcamp's descriptor and so the same kernel's CPU code.
#include "state.h"

#include <hcamp/accumulators.h>

#include <algorithm>
#include <cstring>
#include <span>

#include <dlfcn.h>

namespace fake {
namespace {

/// Not the one lock, which the engine may hold when a program forks.
std::mutex twins_mutex;

std::set<const hcamp_kernel*>& twins() {
  static auto& all = *new std::set<const hcamp_kernel*>;
  return all;
}

void pass_to_runtime(const char* name, const hcamp_kernel* const* kernels, std::uint32_t count) {
  reinterpret_cast<decltype(&hcamp_register_kernels)>(
      dlsym(dlopen("libhcamp.so.1", RTLD_NOW), name))(kernels, count);
}

/// The threads of an untiled launch, or the tiles, that the machine code would take for its own.
hcamp_box covered_by(const hsa_kernel_dispatch_packet_t& packet, const hcamp_grid& grid,
                     bool is_tiled) {
  const std::array<std::int64_t, 3> group = {packet.workgroup_size_x, packet.workgroup_size_y,
                                             packet.workgroup_size_z};
  const std::array<std::int64_t, 3> items = {packet.grid_size_x, packet.grid_size_y,
                                             packet.grid_size_z};
  hcamp_box box{};
  for (int axis = 0; axis < HCAMP_AXES; ++axis) {
    const std::int64_t size = grid.tile[axis];
    const std::int64_t begin = grid.first_block[axis] * size;
    const std::int64_t end = begin + items[axis];
    require(group[axis] == std::min(size, items[axis]),
            "a packet and its arguments disagree on the size of a group");
    require(end == grid.extent[axis] || (end < grid.extent[axis] && end % size == 0),
            "a packet goes beyond the domain, or splits a group");
    box.begin[axis] = static_cast<std::int32_t>(is_tiled ? begin / size : begin);
    box.end[axis] = static_cast<std::int32_t>(is_tiled ? (end + size - 1) / size : end);
  }
  return box;
}

} // namespace

const hcamp_kernel* find_twin(const void* code_object, std::string_view symbol) {
  const std::lock_guard lock(twins_mutex);
  for (const hcamp_kernel* twin : twins())
    for (const hcamp_image& image : std::span(twin->images, twin->image_count))
      if (image.code == code_object && image.symbol == symbol)
        return twin;
  return nullptr;
}

std::vector<std::size_t> inspect_twin(const work& dispatch) {
  const hcamp_kernel* const twin = dispatch.code->twin;
  if (twin == nullptr)
    return {};
  hcamp_grid grid;
  std::memcpy(&grid, &dispatch.arguments[twin->grid_offset], sizeof grid);
  covered_by(dispatch.packet, grid, (twin->flags & HCAMP_KERNEL_TILED) != 0);
  require(dispatch.packet.group_segment_size >=
              dispatch.code->group_bytes +
                  ((twin->flags & HCAMP_KERNEL_ONE_TILE_SEGMENT) != 0 ? twin->tile_bytes : 0) +
                  grid.dynamic_tile_bytes,
          "a group lacks its dynamic memory");

  std::vector<std::size_t> offsets;
  for (const hcamp_capture& capture : std::span(twin->captures, twin->capture_count))
    offsets.push_back(capture.kind == HCAMP_CAPTURE_POINTER ? capture.offset : capture.view_offset);
  for (const hcamp_variable& variable : std::span(twin->variables, twin->variable_count))
    offsets.push_back(variable.offset);
  if (twin->log_offset != 0)
    offsets.push_back(twin->log_offset);
  return offsets;
}

} // namespace fake

using namespace fake;

void hcamp_register_kernels(const hcamp_kernel* const* kernels, uint32_t count) {
  pass_to_runtime(__func__, kernels, count);
  const std::lock_guard lock(twins_mutex);
  twins().insert(kernels, kernels + count);
}

void hcamp_unregister_kernels(const hcamp_kernel* const* kernels, uint32_t count) {
  pass_to_runtime(__func__, kernels, count);
  const std::lock_guard lock(twins_mutex);
  for (const hcamp_kernel* twin : std::span(kernels, count))
    twins().erase(twin);
}

[[gnu::weak]] void fake_rocr_execute(const fake_rocr_launch* launch) {
  const hcamp_kernel* const twin = find_twin(launch->code_object, launch->symbol);
  if (twin == nullptr)
    return;
  auto& grid =
      reinterpret_cast<hcamp_grid&>(static_cast<char*>(launch->arguments)[twin->grid_offset]);
  const bool is_tiled = (twin->flags & HCAMP_KERNEL_TILED) != 0;
  const hcamp_box box = covered_by(*launch->packet, grid, is_tiled);
  if (!is_tiled)
    std::ranges::fill(grid.tile, 1);
  const hcamp_image& image = *std::ranges::find(std::span(twin->images, twin->image_count),
                                                HCAMP_TARGET_SCALAR, &hcamp_image::target);
  const std::size_t bytes = (image.scratch_bytes + grid.dynamic_tile_bytes) / 64 * 64 + 64;
  void* const scratch = std::aligned_alloc(HCAMP_BLOCK_ALIGNMENT, bytes);
  fill_with_poison(scratch, bytes);
  // A CPU's code also reads a window for each accumulator. Empty ones keep the updates atomic.
  const std::size_t windows = twin->format > 1 ? twin->accumulator_count : 0;
  const std::size_t block_bytes =
      (twin->argument_bytes + windows * sizeof(hcamp_accumulator_window)) / 64 * 64 + 128;
  void* const block = std::aligned_alloc(HCAMP_BLOCK_ALIGNMENT, block_bytes);
  std::memset(block, 0, block_bytes);
  std::memcpy(block, launch->arguments, twin->argument_bytes);
  reinterpret_cast<hcamp_cpu_entry>(const_cast<void*>(image.code))(block, &box, scratch);
  std::free(block);
  std::free(scratch);
}
