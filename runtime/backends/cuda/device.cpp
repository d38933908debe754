#include "backends/cuda/device.h"

#include "backends/cuda/address.h"
#include "backends/cuda/kernel.h"
#include "backends/cuda/memory_pool.h"
#include "backends/cuda/queue.h"
#include "process/deferred_errors.h"
#include "support/error.h"

#include <algorithm>
#include <set>

namespace hcamp::detail::cuda {
namespace {

constexpr int oldest_major_version = 6; ///< The plugin emits PTX for sm_60.

void require(result code, std::string_view subject) {
  if (code != success)
    throw error(HCAMP_FAILED, subject, " did not start: ", describe(code), ".");
}

std::uint32_t query(device_attribute which, int handle, const std::string& path) {
  int value = 0;
  require(driver().device_get_attribute(&value, which, handle), path);
  return static_cast<std::uint32_t>(value);
}

backend::properties query_properties(int handle, const std::string& path) {
  const auto attribute = [&](device_attribute which) { return query(which, handle, path); };
  std::array<char, 256> name{};
  require(driver().device_name(name.data(), name.size(), handle), path);
  std::size_t memory_bytes = 0;
  require(driver().device_memory(&memory_bytes, handle), path);
  const std::uint32_t major = attribute(device_attribute::major);
  if (major < oldest_major_version)
    throw error(HCAMP_UNSUPPORTED, path, " (", name.data(), ") is older than compute capability ",
                oldest_major_version, ".0.");
  return {
      .path = path,
      .description = name.data(),
      .version = major << 16 | attribute(device_attribute::minor),
      .memory_bytes = memory_bytes,
      .compute_units = attribute(device_attribute::multiprocessors),
      .max_tile_bytes = std::min<std::uint32_t>(
          HCAMP_MAX_TILE_BYTES, std::max(attribute(device_attribute::shared_bytes),
                                         attribute(device_attribute::shared_bytes_on_request)))};
}

class device final : public backend::device {
public:
  device(int ordinal, int handle, backend::properties properties, void (*on_start)())
      : properties_(std::move(properties)),
        facts_{.ordinal = ordinal,
               .pool = pool_,
               .multiprocessors = properties_.compute_units,
               .max_tile_bytes = properties_.max_tile_bytes,
               .uses_host_addresses =
                   query(device_attribute::uses_host_addresses, handle, properties_.path) != 0},
        context_(handle, properties_.path, on_start), pool_(context_, properties_.memory_bytes),
        staging_(context_), small_staging_(context_) {}

  const backend::properties& describe() const noexcept override { return properties_; }

  std::byte* allocate(std::size_t bytes) override { return pool_.allocate(bytes); }
  std::byte* allocate_pinned(std::size_t bytes) override {
    const context::scope current(context_);
    std::byte* memory = nullptr;
    const result code = driver().allocate_pinned(&memory, bytes, host_memory_portable_and_mapped);
    if (code == out_of_memory)
      return nullptr;
    context_.check(code, "allocate pinned memory");
    return memory;
  }
  void deallocate(std::byte* memory) noexcept override { pool_.deallocate(memory); }
  void deallocate_pinned(std::byte* memory) noexcept override {
    free_with(driver().deallocate_pinned, memory);
  }

  void pin(std::byte* memory, std::size_t bytes) override {
    const context::scope current(context_);
    // Registration holds for every GPU, so another may have seen to it.
    if (inspect(memory).type == memory_type::host)
      return;
    context_.check(driver().pin(memory, bytes, host_memory_portable_and_mapped), "pin host memory");
    const std::lock_guard lock(mutex_);
    pinned_.insert(memory);
  }
  void unpin(std::byte* memory) noexcept override {
    const std::lock_guard lock(mutex_);
    if (pinned_.erase(memory) != 0)
      free_with(driver().unpin, memory);
  }

  std::byte* alias_of(std::byte* pinned) override {
    if (facts_.uses_host_addresses)
      return pinned;
    const context::scope current(context_);
    return find_alias(pinned);
  }

  bool can_map(const backend::device& owner) override {
    const auto* const peer = dynamic_cast<const device*>(&owner);
    int answer = 0;
    return peer != nullptr && peer != this &&
           driver().can_access_peer(&answer, context_.device(), peer->context_.device()) ==
               success &&
           answer != 0;
  }
  void map(backend::device& owner) override {
    auto& peer = static_cast<device&>(owner);
    context_handle theirs = peer.context_.started();
    const context::scope current(context_);
    if (const result code = driver().enable_peer_access(theirs, 0);
        code != peer_access_already_enabled)
      context_.check(code, "map another GPU's memory");
    peer.facts_.is_mapped_by_peer = true;
    const std::lock_guard lock(mutex_);
    mapped_ordinals_.insert(peer.facts_.ordinal);
  }

  bool owns(const void* address) override { return inspect(address).belongs_to(facts_.ordinal); }
  bool reaches(const void* address) override {
    const address_info info = inspect(address);
    if (info.belongs_to(facts_.ordinal) || info.type == memory_type::host || info.is_managed != 0)
      return true;
    const std::lock_guard lock(mutex_);
    return info.type == memory_type::device && mapped_ordinals_.contains(info.device_ordinal);
  }

  const hcamp_image* select_image(const hcamp_kernel& descriptor) const override {
    return backend::find_image(descriptor, HCAMP_TARGET_PTX);
  }
  std::unique_ptr<backend::kernel> load(const hcamp_kernel& descriptor,
                                        const hcamp_image& image) override {
    return std::make_unique<kernel>(context_, facts_, descriptor, image,
                                    tuning::policy::from_environment());
  }
  std::unique_ptr<backend::queue> make_queue() override {
    return cuda::make_queue(context_, staging_, small_staging_);
  }

private:
  /// Freeing fails only on a lost device, which has been reported already.
  void free_with(result (*call)(std::byte*), std::byte* memory) noexcept {
    deferring_errors([&] {
      const context::scope current(context_);
      call(memory);
    });
  }

  backend::properties properties_;
  launch_facts facts_;
  context context_;
  memory_pool pool_;
  staging_ring staging_;
  small_staging small_staging_;
  std::mutex mutex_;
  std::set<std::byte*> pinned_;
  std::set<int> mapped_ordinals_;
};

} // namespace

backend::discovery discover(void (*on_start)()) {
  backend::discovery found;
  const auto noting_failure = [&](auto&& step) {
    try {
      step();
    } catch (const error& failure) {
      found.failures.emplace_back(failure.what());
    }
  };

  int count = 0;
  noting_failure([&] {
    require(driver().init(0), "NVIDIA's driver");
    require(driver().device_count(&count), "NVIDIA's driver");
    on_start();
  });
  for (int ordinal = 0; ordinal < count; ++ordinal)
    noting_failure([&] {
      const std::string path = concat("cuda:", ordinal);
      int handle = 0;
      require(driver().device_get(&handle, ordinal), path);
      found.devices.push_back(
          std::make_unique<device>(ordinal, handle, query_properties(handle, path), on_start));
    });
  return found;
}

} // namespace hcamp::detail::cuda
