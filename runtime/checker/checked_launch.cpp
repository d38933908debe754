#include "checker/checked_launch.h"

#include "checker/access_checks.h"
#include "checker/buffer_watch.h"
#include "checker/freed_sources.h"
#include "support/error.h"
#include "support/unaligned.h"

namespace hcamp::detail::checker {
namespace {

named_data describe_view(const hcamp_capture& capture, const void* arguments) {
  const auto* const view = reinterpret_cast<const hcamp_view*>(
      static_cast<const std::byte*>(arguments) + capture.view_offset);
  const auto* const extent = reinterpret_cast<const std::int32_t*>(view + 1);
  named_data data{capture.name, number_of(view->data), capture.element_bytes};
  // A texture is a view of bytes, and keeps its own shape in the leading lengths.
  constexpr std::uint32_t texture_rank = 6;
  const std::uint32_t skipped =
      capture.rank == texture_rank && capture.element_bytes == 1 ? texture_rank - 1 : 0;
  data.extent.assign(extent + skipped, extent + capture.rank);
  data.source_extent.assign(extent + capture.rank + skipped, extent + 2 * capture.rank);
  return data;
}

} // namespace

class checked_launch::state {
public:
  state(const hcamp_launch_info& info, hcamp_device& device, const void* arguments)
      : kernel_(*info.kernel), device_(device),
        geometry_{value_at<hcamp_grid>(arguments, kernel_.grid_offset),
                  {info.extent, info.rank},
                  kernel_.flags},
        time_(pool_->next_stamp, geometry_.most_tile_threads()), memory_(device, time_, *pool_) {}

  void add_view(const hcamp_capture& capture, const hcamp_view& view, const region& part,
                hcamp_access access) {
    buffer& data = buffer::of(view.buffer);
    require_live_source(data, capture, kernel_);
    auto found = std::ranges::find_if(
        buffers_, [&](const watched_buffer& known) { return known.watch.watches(data); });
    if (found == buffers_.end())
      found = buffers_.insert(
          found, {buffer_watch(data, part, device_.memory()), capture.view_offset, view.offset});
    found->watch.add_view(part, access);
  }

  void run(const hcamp_checked_code& code, const void* arguments) noexcept {
    try {
      run_threads(code, arguments);
    } catch (...) {
      failure_ = std::current_exception();
    }
    pool_->next_stamp = time_.first_unused();
    has_succeeded_ = failure_ == nullptr;
  }

  void finish(const milestone& done) {
    // The launch has usually run on this thread. Its output then comes at the program's next wait,
    // as it does without the checker.
    if (!has_succeeded_)
      done.wait();
    for (watched_buffer& watched : buffers_)
      watched.watch.finish(failure_ != nullptr);
    if (failure_)
      std::rethrow_exception(failure_);
  }

private:
  struct watched_buffer {
    buffer_watch watch;
    std::size_t view_offset;   ///< Of one of its views, in the argument block.
    std::size_t buffer_offset; ///< Of that view, in the buffer.
  };

  void run_threads(const hcamp_checked_code& code, const void* arguments) {
    const std::span sites(code.sites, code.site_count);
    const auto* const log = kernel_.log_offset != 0
                                ? value_at<const hcamp_log*>(arguments, kernel_.log_offset)
                                : nullptr;
    reporter reports(sites, geometry_, time_, names_);
    thread_scheduler threads(kernel_, code, geometry_, arguments, log, time_, reports);
    add_arguments(arguments);
    add_tile_memory(code, threads.tile_memory());
    memory_.add(threads.frames(), block::origin::unshared);
    if (log != nullptr)
      memory_.add({reinterpret_cast<const std::byte*>(log), sizeof *log + log->capacity},
                  block::origin::unshared);

    access_checks checks(sites, options_, memory_, time_, threads, reports);
    threads.run(checks, checks.shortcuts());
    if (reports.count() > 0)
      throw error(HCAMP_FAILED, "the kernel at ", kernel_.location, " has ",
                  reports.count() == 1 ? "a fault: "
                                       : concat(reports.count(), " faults. The first: "),
                  reports.first());
  }

  void add_arguments(const void* arguments) {
    memory_.add({static_cast<const std::byte*>(arguments), kernel_.argument_bytes},
                block::origin::unshared);
    for (watched_buffer& watched : buffers_)
      watched.watch.add_to(memory_, value_at<std::byte*>(arguments, watched.view_offset) -
                                        watched.buffer_offset);
    for (const hcamp_capture& capture : std::span(kernel_.captures, kernel_.capture_count))
      names_.add(capture.kind == HCAMP_CAPTURE_POINTER
                     ? named_data{capture.name, value_at<std::uintptr_t>(arguments, capture.offset)}
                     : describe_view(capture, arguments));
    for (const hcamp_variable& variable : std::span(kernel_.variables, kernel_.variable_count)) {
      const auto* const start = value_at<const std::byte*>(arguments, variable.offset);
      memory_.add({start, variable.bytes}, block::origin::variable);
      names_.add({variable.name, number_of(start)});
    }
  }

  void add_tile_memory(const hcamp_checked_code& code, std::span<const std::byte> memory) {
    memory_.add(memory, block::origin::tile);
    for (const auto& variable : std::span(code.tile_variables, code.tile_variable_count)) {
      const std::vector extent(variable.extent, variable.extent + variable.rank);
      names_.add({variable.name, number_of(memory.data() + variable.offset), variable.element_bytes,
                  extent, extent, true});
    }
  }

  const hcamp_kernel& kernel_;
  hcamp_device& device_;
  const check_options& options_ = check_options::from_environment();
  launch_geometry geometry_;
  shadow_pool::lease pool_ = shadow_pool::borrow();
  timeline time_;
  memory_map memory_;
  data_names names_;
  std::vector<watched_buffer> buffers_;
  std::exception_ptr failure_;
  std::atomic<bool> has_succeeded_ = false;
};

checked_launch::checked_launch(const hcamp_launch_info& info, hcamp_device& device,
                               std::byte* arguments)
    : state_(std::make_unique<state>(info, device, arguments)) {
  store_at(arguments, info.kernel->argument_bytes - sizeof(void*), state_.get());
}

checked_launch::~checked_launch() = default;

void checked_launch::add_view(const hcamp_capture& capture, const hcamp_view& view,
                              const region& part, hcamp_access access) {
  state_->add_view(capture, view, part, access);
}

void checked_launch::finish(const milestone& done) { state_->finish(done); }

} // namespace hcamp::detail::checker

void hcamp_check_run(const hcamp_checked_code* code, const void* arguments) {
  using namespace hcamp::detail::checker;
  hcamp::detail::value_at<checked_launch::state*>(arguments, code->launch_offset)
      ->run(*code, arguments);
}
