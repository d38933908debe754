#include "backends/hsa/device.h"

#include "backends/hsa/kernel.h"
#include "backends/hsa/queue.h"
#include "backends/hsa_access.h"
#include "support/error.h"

#include <cstdlib>
#include <cstring>

namespace hcamp::detail::hsa {
namespace {

class device final : public backend::device, backend::hsa_access {
public:
  device(context& gpu, address_space& memory, backend::properties properties)
      : gpu_(gpu), memory_(memory), properties_(std::move(properties)), shared_(gpu, memory) {}

  const backend::properties& describe() const noexcept override { return properties_; }

  std::byte* allocate(std::size_t bytes) override {
    return memory_.allocate_on_device(gpu_, gpu_.device_pool, bytes);
  }
  /// No other memory can stand in for it.
  std::byte* allocate_fine_grained(std::size_t bytes) override {
    return gpu_.fine_device_pool.handle != 0
               ? memory_.allocate_on_device(gpu_, gpu_.fine_device_pool, bytes)
               : nullptr;
  }
  std::byte* allocate_pinned_coarse_grained(std::size_t bytes) override {
    return memory_.allocate_on_host(gpu_, gpu_.coarse_host_pool, bytes);
  }
  std::byte* allocate_pinned(std::size_t bytes) override {
    return memory_.allocate_on_host(gpu_, gpu_.host_pool, bytes);
  }
  void deallocate(std::byte* memory) noexcept override { memory_.deallocate(gpu_, memory); }
  void deallocate_pinned(std::byte* memory) noexcept override { deallocate(memory); }
  void pin(std::byte* memory, std::size_t bytes) override {
    memory_.lock(gpu_, memory, bytes, /*is_fine_grained=*/false);
  }
  void pin_fine_grained(std::byte* memory, std::size_t bytes) override {
    memory_.lock(gpu_, memory, bytes, /*is_fine_grained=*/true);
  }
  std::byte* alias_of(std::byte* pinned) override {
    return const_cast<std::byte*>(memory_.as_gpus_see(pinned));
  }
  void unpin(std::byte* memory) noexcept override { memory_.unlock(gpu_, memory); }

  bool can_map(const backend::device& owner) override {
    const auto* const peer = dynamic_cast<const device*>(&owner);
    hsa_amd_memory_pool_access_t access{};
    return peer != nullptr && peer != this &&
           driver().amd_agent_memory_pool_get_info(gpu_.agent, peer->gpu_.device_pool,
                                                   HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS,
                                                   &access) == HSA_STATUS_SUCCESS &&
           access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  }
  void map(backend::device& owner) override { memory_.map(gpu_, static_cast<device&>(owner).gpu_); }
  bool owns(const void* address) override { return memory_.owns(gpu_, address); }
  bool reaches(const void* address) override { return memory_.reaches(gpu_, address); }

  const hcamp_image* select_image(const hcamp_kernel& descriptor) const override {
    const std::uint32_t own = processor_number(gpu_.processor);
    std::string others;
    for (const hcamp_image& image : std::span(descriptor.images, descriptor.image_count)) {
      if (image.target != HCAMP_TARGET_AMDGPU)
        continue;
      if (image.amd_processor == own)
        return &image;
      others += concat(others.empty() ? "gfx" : ", gfx", std::hex, image.amd_processor);
    }
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = absences_.try_emplace(
        concat("the device is ", gpu_.processor, ", but the kernel has ",
               others.empty() ? "no code for AMD GPUs" : "code only for " + others,
               ". Rebuild it with --offload-arch=", gpu_.processor));
    if (is_new)
      entry->second = {.target = HCAMP_TARGET_AMDGPU,
                       .amd_processor = own,
                       .code_object_bytes = 0,
                       .code = nullptr,
                       .absence = entry->first.c_str()};
    return &entry->second;
  }

  std::unique_ptr<backend::kernel> load(const hcamp_kernel& descriptor,
                                        const hcamp_image& image) override {
    require_answers();
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const executable> code = executables_[image.code].lock();
    if (code == nullptr)
      executables_[image.code] = code =
          std::make_shared<executable>(gpu_, image, kernel::name_of(descriptor));
    return std::make_unique<kernel>(gpu_, std::move(code), descriptor, image);
  }

  std::unique_ptr<backend::queue> make_queue() override {
    require_answers();
    return std::make_unique<queue>(shared_);
  }

  backend::hsa_access* hsa() override { return this; }

private:
  /// Some GPUs work without atomics on their link. On the others no packet ever finishes, and
  /// loading code hangs inside ROCr.
  void require_answers() {
    constexpr std::chrono::seconds patience{3};
    if (gpu_.lacks_atomics)
      std::call_once(has_been_tried_, [&] {
        queue trial(shared_);
        if (!gpu_.wait_for(*trial.mark(), patience))
          gpu_.lose(concat("it did not finish an empty packet in ", patience.count(),
                           " seconds. Its link to the CPU has no PCIe atomics, which it needs to "
                           "report that work is done. Move it to a PCIe 3 slot on the CPU's own "
                           "lanes; hc-info shows each link."));
      });
    gpu_.require_working();
  }

  void* find(hcamp_hsa_object which) override {
    const auto if_present = [](auto& object) { return object.handle != 0 ? &object : nullptr; };
    switch (which) {
    case HCAMP_HSA_AGENT:
      return &gpu_.agent;
    case HCAMP_HSA_DEVICE_POOL:
      return &gpu_.device_pool;
    case HCAMP_HSA_FINE_GRAINED_DEVICE_POOL:
      return if_present(gpu_.fine_device_pool);
    case HCAMP_HSA_SYSTEM_POOL:
      return &gpu_.coarse_host_pool;
    case HCAMP_HSA_FINE_GRAINED_SYSTEM_POOL:
      return &gpu_.host_pool;
    case HCAMP_HSA_KERNEL_ARGUMENT_POOL:
      return &gpu_.argument_pool;
    }
    return nullptr;
  }

  void share(std::byte* allocation, const void* agents, std::size_t count) override {
    memory_.share(gpu_, allocation, {static_cast<const hsa_agent_t*>(agents), count});
  }

  void* lock(backend::queue& own) override { return static_cast<queue&>(own).lend_ring(); }
  void unlock(backend::queue& own) override { static_cast<queue&>(own).take_ring_back(); }

  backend::ticket dispatch(backend::queue& own, const void* packet,
                           std::span<const std::byte> arguments) override {
    if (packet == nullptr)
      throw error(HCAMP_INVALID_ARGUMENT, "dispatch_hsa_kernel was given no packet.");
    hsa_kernel_dispatch_packet_t copy;
    std::memcpy(&copy, packet, sizeof copy);
    return static_cast<queue&>(own).dispatch(copy, arguments, foreign_kernel_);
  }

  void mask_units(backend::queue& own, std::span<const std::uint32_t> mask) override {
    static_cast<queue&>(own).mask_units(mask);
  }

  std::shared_ptr<void> signal_of(backend::queue& own, backend::ticket work) override {
    if (signal_ref pending = static_cast<queue&>(own).signal_of(work))
      return pending;
    signal_ref finished = gpu_.take_signal();
    driver().signal_store_screlease(*finished, 0);
    return finished;
  }

  context& gpu_;
  address_space& memory_;
  backend::properties properties_;
  queue_resources shared_;
  const kernel_name foreign_kernel_ =
      std::make_shared<std::string>("a kernel of dispatch_hsa_kernel");
  std::once_flag has_been_tried_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, hcamp_image> absences_;
  std::map<const void*, std::weak_ptr<const executable>> executables_;
};

} // namespace

std::unique_ptr<backend::device> make_device(context& gpu, address_space& memory,
                                             backend::properties properties) {
  return std::make_unique<device>(gpu, memory, std::move(properties));
}

std::uint32_t processor_number(const std::string& name) {
  return name.starts_with("gfx") ? std::strtoul(&name[3], nullptr, 16) : 0;
}

} // namespace hcamp::detail::hsa
