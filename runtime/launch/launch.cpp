#include "launch/launch.h"

#include "checker/checked_launch.h"
#include "coherence/source_memory.h"
#include "devices/device_list.h"
#include "devices/program_kernels.h"
#include "launch/accumulator_windows.h"
#include "launch/arguments.h"
#include "launch/domain.h"
#include "launch/kernel_loading.h"
#include "launch/overlaps.h"
#include "launch/placement.h"
#include "launch/range_binding.h"
#include "launch/variables.h"
#include "raw_memory/pointer_table.h"
#include "raw_memory/raw_memory.h"
#include "support/error.h"
#include "support/unaligned.h"
#include "trace/purpose.h"

#include <cstring>

namespace hcamp::detail {
namespace {

std::span<const hcamp_capture> captures_of(const hcamp_kernel& kernel) {
  return {kernel.captures, kernel.capture_count};
}

std::span<const hcamp_variable> variables_of(const hcamp_kernel& kernel) {
  return {kernel.variables, kernel.variable_count};
}

bool has_log(const hcamp_kernel& kernel) { return kernel.log_offset != 0; }

view_list find_views(const hcamp_launch_info& info) {
  view_list views;
  for (const hcamp_capture& capture : captures_of(*info.kernel)) {
    if (capture.kind == HCAMP_CAPTURE_POINTER)
      continue;
    const auto* const view = reinterpret_cast<const hcamp_view*>(
        capture.kind == HCAMP_CAPTURE_VIEW
            ? static_cast<const std::byte*>(info.object) + capture.offset
            : value_at<const std::byte*>(info.object, capture.offset));
    if (view->buffer == nullptr)
      throw error(HCAMP_INVALID_ARGUMENT, "cannot launch the kernel at ", info.kernel->location,
                  ": '", capture.name, "' holds no data, because it was moved from.");
    const auto* const extent = reinterpret_cast<const std::int32_t*>(view + 1);
    views.push_back({&capture, view, &buffer::of(view->buffer),
                     region({view->buffer, view->offset, capture.element_bytes, extent,
                             extent + capture.rank, capture.rank})});
  }
  return views;
}

bool follows_pointers(const hcamp_kernel& kernel) {
  return std::ranges::any_of(captures_of(kernel), [](const hcamp_capture& capture) {
    return capture.kind == HCAMP_CAPTURE_POINTER;
  });
}

/// C++ AMP's launch gives no future, so it must seem synchronous, and no view guards raw memory.
bool needs_hidden_wait(const hcamp_launch_info& info) {
  return info.dialect == HCAMP_DIALECT_AMP && follows_pointers(*info.kernel);
}

launch_effects effects_of(const hcamp_kernel& kernel, const view_list& views) {
  if (backend::may_wait_for_host(kernel))
    return launch_effects::open_ended;
  const auto is_exposed = [](const captured_view& captured) { return captured.data->is_exposed(); };
  return follows_pointers(kernel) || kernel.variable_count != 0 || has_log(kernel) ||
                 std::ranges::any_of(views, is_exposed)
             ? launch_effects::untracked
             : launch_effects::tracked;
}

void check_pointers(const hcamp_launch_info& info, hcamp_device& device) {
  const auto check = [&](const std::byte* pointer, const char* name) {
    if (const std::string reason = why_unreachable(pointer, device); !reason.empty())
      throw error(HCAMP_INVALID_ARGUMENT, "cannot launch the kernel at ", info.kernel->location,
                  " on accelerator \"", device.info().path, "\": '", name, "' ", reason);
  };
  for (const hcamp_capture& capture : captures_of(*info.kernel))
    if (capture.kind == HCAMP_CAPTURE_POINTER)
      check(value_at<const std::byte*>(info.object, capture.offset), capture.name);
  for (const hcamp_variable& variable : variables_of(*info.kernel))
    if ((variable.flags & HCAMP_VARIABLE_FOLLOWED) != 0 && is_shared_with_host(variable))
      check(*static_cast<const std::byte* const*>(*variable.address), variable.name);
}

bool polls_pinned_memory(const hcamp_launch_info& info) {
  return (info.kernel->flags & HCAMP_KERNEL_POLLS) != 0 &&
         std::ranges::any_of(captures_of(*info.kernel), [&](const hcamp_capture& capture) {
           const std::optional<raw_block> block =
               capture.kind == HCAMP_CAPTURE_POINTER
                   ? pointer_table::instance().find(
                         value_at<const std::byte*>(info.object, capture.offset))
                   : std::nullopt;
           return block && block->is_pinned();
         });
}

/// The threads in row-major order, with a tile for each wavefront.
hcamp_grid in_wavefronts(const hcamp_grid& grid, const hcamp_kernel& kernel) {
  hcamp_grid flat{{1, 1, 1}, {HCAMP_WAVEFRONT_THREADS, 1, 1}, {0, 0, 0}, 0};
  for (const std::int32_t length : grid.extent)
    if (__builtin_mul_overflow(flat.extent[0], length, &flat.extent[0]))
      throw error(HCAMP_INVALID_DOMAIN, "cannot launch the kernel at ", kernel.location,
                  ": it uses wavefront functions, so it can have at most 2147483647 threads "
                  "unless it is tiled. Tile it, or launch it in several pieces.");
  return flat;
}

/// All but the addresses.
argument_block make_arguments(const hcamp_launch_info& info, const hcamp_grid& grid,
                              const view_list& views) {
  const hcamp_kernel& kernel = *info.kernel;
  argument_block block(kernel.argument_bytes, std::byte{0});
  std::memcpy(block.data(), info.object, kernel.object_bytes);
  store_at(block.data(), kernel.grid_offset, grid);
  std::memcpy(&block[kernel.grid_offset + sizeof grid], info.extent,
              info.rank * sizeof *info.extent);
  for (const captured_view& captured : views)
    std::memcpy(&block[captured.capture->view_offset + sizeof(hcamp_view)], captured.view + 1,
                2 * sizeof(std::int32_t) * captured.capture->rank);
  return block;
}

void bind(const hcamp_kernel& kernel, const captured_view& captured, hcamp_queue& queue,
          std::byte* stand_in, argument_block& block) {
  const trace::purpose cause("kernel's use of a stale view", &kernel, captured.capture);
  std::byte* const base =
      captured.data->prepare(captured.part, captured.space, queue, captured.access());
  store_at(block.data(), captured.capture->view_offset, bound_view(captured, base, stand_in));
}

std::shared_ptr<verdict> make_verdict(hcamp_queue& queue, const view_list& views) {
  auto made = std::make_shared<verdict>(&queue, queue.device().is_shared_default(queue));
  for (const captured_view& captured : views)
    if (captured.access() == HCAMP_ACCESS_WRITE)
      made->add_written(captured.view->buffer);
  return made;
}

milestone submit(const hcamp_kernel& kernel, bool is_fallback, backend::kernel& code,
                 const hcamp_grid& grid, const view_list& views, argument_block& block,
                 hcamp_queue& queue) {
  try {
    code.reserve(grid);
  } catch (const error&) {
    milestone skipped = queue.mark();
    skipped.judgement = make_verdict(queue, views);
    skipped.judgement->fail(std::current_exception());
    return skipped;
  }
  std::shared_ptr<verdict> judgement = has_log(kernel) ? make_verdict(queue, views) : nullptr;
  kernel_logs::lease log;
  if (has_log(kernel)) {
    log = queue.logs().open();
    store_at(block.data(), kernel.log_offset, log.get());
  }
  const std::string traced =
      is_fallback && trace::is_on() ? concat(kernel.location, " with every index tested") : "";
  milestone done =
      queue.launch(code, {block.data(), block.size()}, kernel.grid_offset,
                   traced.empty() ? kernel.location : traced.c_str(), effects_of(kernel, views));
  done.judgement = std::move(judgement);
  if (log)
    queue.logs().track(std::move(log), done, kernel);
  return done;
}

} // namespace

std::optional<milestone> launch(const hcamp_launch_info& info) {
  const hcamp_kernel& kernel = *info.kernel;
  require_known_format(kernel);
  const trace::purpose cause("launch", &kernel);
  std::optional<hcamp_grid> grid = checked_grid(info);
  if (!grid)
    return std::nullopt;

  view_list views = find_views(info);
  const queue_ref requested = choose_queue(info, views);
  const queue_ref queue = requested->working_queue();
  hcamp_device& device = queue->device();
  if (kernel.format > 1 && kernel.for_cpu != nullptr && !device.is_gpu()) {
    hcamp_launch_info redirected = info;
    redirected.kernel = kernel.for_cpu;
    return launch(redirected);
  }
  if (device.info().runs_kernels == 0)
    throw error(HCAMP_UNSUPPORTED, "cannot launch the kernel at ", kernel.location,
                " on accelerator \"", device.info().path,
                "\", which only holds memory. Launch it, and make its arrays, on another "
                "accelerator, such as \"simd\" for the CPU.");

  // Nobody could wait for a launch that went to a stand-in queue.
  const bool borrows = (kernel.flags & HCAMP_KERNEL_BORROWS) != 0 && device.memory() == nullptr;
  const bool must_finish = borrows || needs_hidden_wait(info) || queue != requested;
  bool works_in_sources = false;
  const auto place_views = [&] {
    for (captured_view& captured : views)
      captured.space = device.memory();
    works_in_sources =
        device.memory() == nullptr && !is_checked(kernel) && choose_host_spaces(views, device, [&] {
          return must_finish || std::ranges::any_of(variables_of(kernel), is_shared_with_host) ||
                 (!backend::may_wait_for_host(kernel) && !queue->may_wait_for_host());
        });
    find_overlaps(kernel, views, *queue);
  };
  place_views();

  argument_block block = make_arguments(info, *grid, views);
  const bool is_fallback = needs_fallback(kernel, *grid, block, views, std::ref(place_views));
  const hcamp_kernel& version = is_fallback ? *kernel.fallback : kernel;
  if (is_fallback)
    find_overlaps(version, views, *queue);
  block.resize(version.argument_bytes);
  if ((version.flags & HCAMP_KERNEL_IN_WAVEFRONTS) != 0) {
    grid = in_wavefronts(*grid, kernel);
    store_at(block.data(), kernel.grid_offset, *grid);
  }

  backend::kernel& code = loaded_kernel(version, device);
  check_pointers(info, device);
  // A driver loads code only once the GPU is idle, and this kernel may be waiting for the host.
  if (device.is_gpu() && polls_pinned_memory(info))
    load_all_kernels(device);

  std::optional<checker::checked_launch> checks;
  if (is_checked(kernel)) {
    checks.emplace(info, device, block.data());
    for (const captured_view& captured : views)
      checks->add_view(*captured.capture, *captured.view, captured.part, captured.access());
  }
  std::byte* const stand_in = bind_range_flag(version, device, block);
  for (const captured_view& captured : views)
    bind(kernel, captured, *queue, stand_in, block);
  variable_binding variables(variables_of(kernel), *queue, block.data());
  if (!device.is_gpu())
    add_accumulator_windows(version, views, block);
  milestone done = submit(kernel, is_fallback, code, *grid, views, block, *queue);
  for (const captured_view& captured : views)
    captured.data->record(captured.part, captured.space, done, captured.access());
  variables.finish(done);
  if (checks)
    checks->finish(done);

  if (must_finish)
    done.wait();
  else if (works_in_sources)
    done.outcome();
  return done;
}

} // namespace hcamp::detail
