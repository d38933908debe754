// clang-format off
// The hsa back end on the fake ROCr, which ends a program that breaks one of ROCr's rules. A
// process has one machine, so each scenario is a run of its own.
// RUN: ln -s "$FAKES" fakes
// RUN: $hcc -hc -std=c++20 -march=x86-64-v2 -Wall -Wextra -Werror --offload-arch=gfx906 \
// RUN:   --amdgpu-target=gfx803 $source -Lfakes -lhsa-runtime64 -o scenario
// RUN: clang -target amdgcn-amd-amdhsa -mcpu=gfx906 -mcode-object-version=4 -nogpulib -O2 \
// RUN:   -cl-no-stdinc ${source%/*}/strictness.cl -o foreign.hsaco
// RUN: on() { LD_LIBRARY_PATH=${LIBRARIES:-fakes} FAKE_ROCR_GPUS=$1 CUDA_VISIBLE_DEVICES= \
// RUN:   timeout 100 ./scenario "${@:2}"; }
//
// RUN: on gfx906 relocating_arrays short_after_long shapes copies ordering raw_memory interop \
// RUN:   ticks ordering work_at_exit
// RUN: on gfx803+no-atomics copies
// RUN: on gfx906,gfx906+no-fine kinds_of_memory aliases
// RUN: on gfx906,gfx803,gfx906+no-peers peers
//
// RUN: for order in 906,1036,1100 906,1100,1036 1036,906,1100 1036,1100,906 1100,906,1036 \
// RUN:   1100,1036,906; do on gfx${order//,/,gfx} census | FileCheck $source --check-prefix=SOME; done
// SOME:      default: Fake Radeon (gfx906)
// SOME-NEXT: hsa:{{[012]}} works
// SOME-NEXT: scenario.h:{{[0-9]+}} on accelerator "hsa:{{[012]}}": the device is [[A:gfx1036|gfx1100]],
// SOME-SAME: has code only for gfx803, gfx906. Rebuild it with --offload-arch=[[A]], or choose
// SOME-NEXT: the device is [[B:gfx1036|gfx1100]], {{.*}} --offload-arch=[[B]],
// SOME-NEXT: 3 GPUs
// RUN: on gfx1036,gfx1100 census | FileCheck $source --check-prefix=NONE
// NONE: default: simd
// NONE: 2 GPUs
// RUN: on gfx906,gfx803,gfx906,gfx803,gfx906,gfx803,gfx906,gfx803 census | grep -c works | grep -x 8
// RUN: on '' census | grep -x '0 GPUs'
// RUN: on gfx906+no-memory,gfx906 census | grep -x 'hsa:1 works'
//
// RUN: on gfx906+apu+small,gfx906 listing | grep -x 'cpu hsa:1 simd hsa:0 '
// RUN: on gfx906+old+small listing | grep -x 'cpu simd hsa:0 '
// RUN: on gfx1036,gfx906+apu,gfx803 listing | grep -x 'cpu hsa:2 hsa:1 simd hsa:0 '
// RUN: on gfx90c+old,gfx1030+old listing | grep -x 'cpu simd hsa:1 hsa:0 '
//
// Whichever call fails or is missing, the program gets a message or runs elsewhere.
// RUN: for name in $(sed -n 's/^  HCAMP_BIND(\(.*\));/hsa_\1/p' \
// RUN:   ${source%/*}/../../runtime/backends/hsa/driver.h); do
// RUN:   FAKE_ROCR_FAIL=$name on gfx906 census; done > failures
// RUN: FileCheck $source --check-prefix=FAILURES < failures
// FAILURES: 0 GPUs
// FAILURES: cannot map memory on accelerator "hsa:0": HSA_STATUS_ERROR_OUT_OF_RESOURCES
// FAILURES: cannot load the kernel at {{.*}}scenario.h:
// FAILURES: cannot create a queue
// FAILURES: cannot create a signal
// RUN: mkdir old; sed s/hsa_amd_pointer_info/hsa_amd_pointer_inf0/g fakes/libhsa-runtime64.so.1 \
// RUN:   > old/libhsa-runtime64.so.1
// RUN: LIBRARIES=old CPPAMP_DEFAULT_ACCELERATOR=hsa:0 on gfx906 why_not |
// RUN:   grep 'lacks hsa_amd_pointer_info. Install a newer one'
// clang-format on
#include "fake_rocr/control.h"
#include "scenario.h"

#include <hc.hpp>
#include <hc_am.hpp>

#include <hsa/hsa_ext_amd.h>

#include <atomic>
#include <fstream>
#include <numeric>
#include <thread>

#include <dlfcn.h>

/// Timing puts marks around all work, which would hide a missing dependency. ticks() starts it.
void hcamp_ticks_enable() {}

namespace {

std::vector<int> counting(int size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void relocating_arrays() {
  const hc::accelerator_view view = accelerator().get_default_view();
  const auto round = [&](int number) {
    std::vector<hc::array<int>> arrays;
    for (int k = 0; k < 5; ++k) {
      hc::array<int>& newest = arrays.emplace_back(hc::extent<1>(123), view);
      hc::parallel_for_each(view, newest.get_extent(), [&newest, number, k](index<1> i) [[hc]] {
        newest[i] = number * 1000 + k * 123 + i[0];
      });
    }
    const std::vector<hc::array<int>> copies = arrays;
    arrays.clear();
    for (int k = 0; k < 5; ++k)
      EXPECT(std::vector<int>(copies[k]).back(), number * 1000 + k * 123 + 122);
  };
  round(0);
  const long blocks = fake_rocr_count("blocks");
  for (int number = 1; number < 30; ++number)
    round(number);
  view.wait();
  EXPECT(fake_rocr_count("blocks"), blocks);
  EXPECT(fake_rocr_count("reuses") >= 29 * 10, true);
  EXPECT(fake_rocr_count("hsa_amd_memory_lock"), 0);
}

template <int Count> int last_of_arguments(int value) {
  struct {
    int values[Count];
  } list;
  std::fill_n(list.values, Count, value);
  const array_view<int> result(1);
  hc::parallel_for_each(result.get_extent(),
                        [=](index<1> i) [[hc]] { result[i] = list.values[Count - 1 - i[0]]; });
  return result[0];
}

/// The fake poisons each block of arguments after its launch, and looks for that in the next.
void short_after_long() {
  for (int round = 1; round < 4; ++round) {
    EXPECT(last_of_arguments<3000>(round), round);
    EXPECT(last_of_arguments<9>(-round), -round);
    EXPECT(last_of_arguments<1>(round), round);
  }
  EXPECT(fake_rocr_count("executables"), 1);
}

void shapes() {
  for (const hc::extent<3> domain :
       {hc::extent<3>(1, 1, 1), hc::extent<3>(5, 7, 300), hc::extent<3>(1, 65535 * 4 + 3, 33)}) {
    const array_view<unsigned> visits(1);
    visits[0] = 0;
    hc::parallel_for_each(domain, [=](index<3> i) [[hc]] {
      if (i[2] == domain[2] - 1)
        hc::atomic_fetch_add(&visits[0], 1U);
    });
    EXPECT(visits[0], domain[0] * domain[1]);
  }
  const array_view<int, 2> ragged(5, 70);
  const auto fill = [=](int bytes) {
    hc::parallel_for_each(
        ragged.get_extent().tile_with_dynamic(2, 32, bytes), [=](hc::tiled_index<2> t) [[hc]] {
          tile_static int first;
          int* const second = static_cast<int*>(hc::get_dynamic_group_segment_base_pointer());
          if (t.local[0] == 0 && t.local[1] == 0)
            first = t.tile[0], *second = t.tile[1];
          t.barrier.wait();
          ragged[t.global] = 10 * first + *second;
        });
  };
  fill(4);
  EXPECT(ragged(4, 69), 22);
  fill(65532);
  EXPECT(ragged(3, 31), 10);
}

void copies() {
  // More than all the staging buffers hold.
  const std::vector<int> large = counting(9 << 20);
  const hc::array<int> whole(hc::extent<1>(9 << 20), large.begin());
  EXPECT(std::vector<int>(whole) == large, true);

  hc::array<int, 2> matrix(hc::extent<2>(400, 5), large.begin());
  hc::array<int, 2> column(hc::extent<2>(400, 1));
  hc::copy(matrix.section(0, 3, 400, 1), array_view<int, 2>(column));
  EXPECT(std::vector<int>(column).back(), 399 * 5 + 3);

  const hc::accelerator_view view = accelerator().get_default_view();
  char* const bytes = hc::am_alloc(16, accelerator(), 0);
  view.copy("0123456789abcdef", bytes, 16);
  view.copy_async(bytes, bytes + 1, 0).wait();
  const hc::AmPointerInfo none(nullptr, nullptr, nullptr, 0, accelerator(), false, false);
  std::string odd(6, ' ');
  view.copy2d_ext(bytes + 1, odd.data(), 2, 3, 5, 2, hc::hcMemcpyDeviceToHost, none, none, nullptr,
                  false);
  EXPECT(odd == "1267bc", true);
  EXPECT(hc::am_free(bytes), AM_SUCCESS);
}

void ordering() {
  std::vector<hc::accelerator_view> views;
  for (int i = 0; i < 40; ++i)
    views.push_back(accelerator().create_view());
  const array_view<unsigned> data(100);
  data[99] = 7;
  for (int i = 0; i < 700; ++i)
    step(views[i < 600 ? 0 : i % 40], data);
  EXPECT(data[99], after_steps(7, 700));
  for (unsigned i = 0; i < 20; ++i) {
    hc::parallel_for_each(views[0], data.get_extent(), [=](index<1> k) [[hc]] { data[k] = i; });
    step(views[0], data);
  }
  EXPECT(data[99], after_steps(19, 1));

  // Only the markers order these.
  unsigned* const raw = hc::am_alloc(16, accelerator(), 0);
  unsigned* const pinned = hc::am_alloc(16, accelerator(), amHostPinned);
  std::fill_n(pinned, 4, 1);
  hc::completion_future last;
  for (int i = 0; i < 40; ++i) {
    const hc::accelerator_view& view = views[i];
    const hc::accelerator_view& other = views[(i + 7) % 40];
    view.create_blocking_marker(last);
    view.copy_async(pinned, raw, 16);
    other.create_blocking_marker(step(view, raw));
    last = other.copy_async(raw, pinned, 16);
  }
  last.wait();
  EXPECT(pinned[3], after_steps(1, 40));

  std::atomic<int> right = 0;
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&] {
      for (int round = 0; round < 20; ++round)
        right += works(accelerator()) ? 1 : 0;
    });
  threads.clear();
  EXPECT(right, 80);
  views.clear();
  last = {};
  EXPECT(fake_rocr_count("queues") < 16, true);
}

void raw_memory() {
  const accelerator gpu;
  const hc::accelerator_view view = gpu.get_default_view();
  std::vector<unsigned> own(8, 2);
  EXPECT(mentions(message_of([&] { step(view, own.data()); }), "points to host memory"), true);
  // The GPU sees this at another address.
  EXPECT(hc::am_memory_host_lock(gpu, own.data(), 32, nullptr, 0), AM_SUCCESS);
  step(view, &own[1]).wait();
  step(view, own.data() + 8, -4).wait();
  EXPECT(own == std::vector<unsigned>({2, 7, 7, 7, 22, 7, 7, 7}), true);
  unsigned* const device = hc::am_alloc(32, gpu, 0);
  view.copy(own.data(), device, 32);
  view.copy(device + 4, own.data(), 4);
  EXPECT(own[0], 22);
  EXPECT(hc::am_memory_host_unlock(gpu, own.data()), AM_SUCCESS);
  EXPECT(fake_rocr_count("hsa_amd_memory_unlock"), 1);
  EXPECT(hc::am_alloc(std::size_t{1} << 40, gpu, 0) == nullptr, true);
}

void kinds_of_memory() {
  const accelerator gpu(L"hsa:0");
  for (const auto& [flags, is_fine] : {std::pair{0, false},
                                       {amDeviceFinegrained, true},
                                       {amHostPinned, false},
                                       {amHostCoherent, true},
                                       {amHostPinned | amHostCoherent, false}})
    for (const accelerator& owner : {gpu, accelerator(L"simd")}) {
      if (owner != gpu && (flags & (amHostPinned | amHostCoherent)) == 0)
        continue;
      unsigned* const memory = hc::am_alloc(16, owner, flags);
      step(gpu.get_default_view(), memory).wait();
      EXPECT(fake_rocr_is_fine_grained(memory), is_fine);
      EXPECT(hc::am_free(memory), AM_SUCCESS);
    }
  EXPECT(hc::am_alloc(16, accelerator(L"hsa:1"), amDeviceFinegrained) == nullptr, true);

  unsigned own[3][4];
  EXPECT(hc::am_memory_host_lock(gpu, own[0], 16, &gpu, 1), AM_SUCCESS);
  EXPECT(hc::am_memory_host_lock_with_flag(gpu, own[1], 16, &gpu, 1, amHostLockCoarseGrained),
         AM_SUCCESS);
  EXPECT(hc::am_memory_host_lock_with_flag(gpu, own[2], 16, &gpu, 1), AM_SUCCESS);
  for (unsigned* const memory : own) {
    EXPECT(fake_rocr_is_fine_grained(memory), memory == own[2]);
    EXPECT(hc::am_memory_host_unlock(gpu, memory), AM_SUCCESS);
  }
}

/// As HIP's hipHostGetDevicePointer and its callers use the tracker.
void aliases() {
  const accelerator gpu(L"hsa:0");
  const hc::accelerator_view view = gpu.get_default_view();
  std::vector<unsigned> own(8, 2);
  EXPECT(hc::am_memory_host_lock(gpu, own.data(), 32, &gpu, 1), AM_SUCCESS);
  hc::AmPointerInfo info;
  EXPECT(hc::am_memtracker_getinfo(&info, &own[7]), AM_SUCCESS);
  EXPECT(info._hostPointer == own.data() && !info._isInDeviceMem, true);
  hsa_amd_pointer_info_t truth{};
  truth.size = sizeof truth;
  hsa_amd_pointer_info(own.data(), &truth, nullptr, nullptr, nullptr);
  EXPECT(info._devicePointer == truth.agentBaseAddress, true);

  auto* const alias = static_cast<unsigned*>(info._devicePointer);
  EXPECT(hc::am_memtracker_getinfo(&info, alias + 7), AM_SUCCESS);
  EXPECT(info._hostPointer == own.data() && info._isInDeviceMem, true);
  step(view, alias + 4).wait();
  view.copy(alias + 7, alias, 4);
  EXPECT(own == std::vector<unsigned>({7, 2, 2, 2, 7, 7, 7, 7}), true);
  EXPECT(mentions(message_of([&] { step(accelerator(L"simd").get_default_view(), alias); }),
                  "host's address"),
         true);
  EXPECT(hc::am_memory_host_unlock(gpu, own.data()), AM_SUCCESS);
  EXPECT(hc::am_memtracker_getinfo(nullptr, alias), AM_ERROR_MISC);
}

void peers() {
  const accelerator first(L"hsa:0"), second(L"hsa:1"), loner(L"hsa:2");
  EXPECT(first.get_is_peer(second) && second.get_is_peer(first), true);
  EXPECT(first.get_is_peer(loner) && loner.get_is_peer(first), false);
  const unsigned ones[4] = {1, 1, 1, 1};
  unsigned* const shared = hc::am_alloc(16, first, 0);
  first.get_default_view().copy(ones, shared, 16);
  EXPECT(mentions(message_of([&] { step(second.get_default_view(), shared); }), "am_map_to_peers"),
         true);
  for (const accelerator& user : {second, loner})
    EXPECT(hc::am_map_to_peers(shared, 1, &user), AM_SUCCESS);
  for (const accelerator& user : {second, loner, first})
    step(user.get_default_view(), shared).wait();
  unsigned result = 0;
  loner.get_default_view().copy(shared, &result, sizeof result);
  EXPECT(result, after_steps(1, 3));
  EXPECT(hc::am_map_to_peers(hc::am_alloc(16, loner, 0), 1, &first), AM_ERROR_MISC);

  const array_view<unsigned> travelling(3);
  travelling[2] = 0;
  for (const accelerator& user : {first, loner, second})
    step(user.get_default_view(), travelling);
  EXPECT(travelling[2], after_steps(0, 3));
}

void ticks() {
  reinterpret_cast<void (*)()>(dlsym(RTLD_NEXT, "hcamp_ticks_enable"))();
  const array_view<unsigned> data(1 << 18);
  const std::uint64_t before = hc::get_system_ticks();
  const hc::completion_future done = step(accelerator().get_default_view(), data);
  done.wait();
  const std::uint64_t begin = done.get_begin_tick(), end = done.get_end_tick();
  EXPECT(before < begin && begin < end && end < hc::get_system_ticks(), true);
}

hsa_kernel_dispatch_packet_t load_foreign_kernel(hsa_agent_t gpu) {
  std::ifstream file("foreign.hsaco");
  static const std::string code(std::istreambuf_iterator<char>(file), {});
  hsa_code_object_reader_t reader{};
  hsa_executable_t executable{};
  hsa_executable_symbol_t symbol{};
  hsa_code_object_reader_create_from_memory(code.data(), code.size(), &reader);
  hsa_executable_create_alt(HSA_PROFILE_FULL, {}, nullptr, &executable);
  hsa_executable_load_agent_code_object(executable, gpu, reader, nullptr, nullptr);
  hsa_executable_freeze(executable, nullptr);
  hsa_executable_get_symbol_by_name(executable, "add.kd", &gpu, &symbol);
  hsa_kernel_dispatch_packet_t packet{};
  hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                 &packet.kernel_object);
  packet.setup = packet.workgroup_size_x = packet.workgroup_size_y = packet.workgroup_size_z = 1;
  packet.grid_size_x = packet.grid_size_y = packet.grid_size_z = 1;
  packet.group_segment_size = 256;
  return packet;
}

void interop() {
  const hc::accelerator_view view = accelerator().create_view();
  const auto flags_of = [](void* pool) {
    std::uint32_t flags = 0;
    hsa_amd_memory_pool_get_info(*static_cast<hsa_amd_memory_pool_t*>(pool),
                                 HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    return flags;
  };
  EXPECT(flags_of(view.get_hsa_am_region()), 4);
  EXPECT(flags_of(view.get_hsa_finegrained_am_region()), 2);
  EXPECT(flags_of(view.get_hsa_am_system_region()), 4);
  EXPECT(flags_of(view.get_hsa_am_finegrained_system_region()), 2);
  EXPECT(flags_of(view.get_hsa_kernarg_region()), 3);

  void* own = nullptr;
  hsa_amd_memory_pool_allocate(*static_cast<hsa_amd_memory_pool_t*>(view.get_hsa_am_region()), 16,
                               0, &own);
  unsigned numbers[4] = {1, 2, 3, 4};
  view.copy(numbers, own, 16);
  const hc::completion_future stepped = step(view, static_cast<unsigned*>(own));
  const hsa_signal_t& signal = *static_cast<hsa_signal_t*>(stepped.get_native_handle());
  view.copy(own, numbers, 16);
  EXPECT(numbers[3], 13);
  EXPECT(hsa_signal_load_scacquire(signal), 0);

  const auto packet = load_foreign_kernel(*static_cast<hsa_agent_t*>(view.get_hsa_agent()));
  const long arguments[2] = {reinterpret_cast<long>(own), 77};
  hc::completion_future done;
  view.dispatch_hsa_kernel(&packet, arguments, sizeof arguments, &done);
  done.wait();
  EXPECT(static_cast<const long*>(fake_rocr_last_arguments())[1], 77);

  // A packet of the program's own holds the view up.
  hsa_signal_t gate{};
  hsa_signal_create(1, 0, nullptr, &gate);
  auto* const ring = static_cast<hsa_queue_t*>(view.acquire_locked_hsa_queue());
  EXPECT(mentions(message_of([&] { step(view, static_cast<unsigned*>(own)); }), "release_locked"),
         true);
  const std::uint64_t place = hsa_queue_add_write_index_scacq_screl(ring, 1);
  auto& slot = static_cast<hsa_barrier_and_packet_t*>(ring->base_address)[place % ring->size];
  slot = {HSA_PACKET_TYPE_INVALID, 0, 0, {gate}, 0, {}};
  std::atomic_ref(slot.header) = 0x1503;
  hsa_signal_store_screlease(ring->doorbell_signal, place);
  view.release_locked_hsa_queue();
  EXPECT(view.create_marker().wait_for(std::chrono::milliseconds(20)) == std::future_status::ready,
         false);
  hsa_signal_store_screlease(gate, 0);
  view.wait();
  EXPECT(view.get_hsa_queue() == ring, true);
  EXPECT(mentions(message_of([&] { view.release_locked_hsa_queue(); }), "not locked"), true);
  EXPECT(view.set_cu_mask({true, true}), true);
  EXPECT(fake_rocr_count("hsa_amd_queue_cu_set_mask"), 1);
}

/// Older than the runtime, so it is destroyed after the GPUs have been given up.
struct last_reader {
  ~last_reader() {
    if (data != nullptr && (*data)[0] != after_steps(1, 2))
      _Exit(1);
  }
  array_view<unsigned>* data = nullptr;
} at_exit;

void work_at_exit() {
  at_exit.data = new array_view<unsigned>(1);
  (*at_exit.data)[0] = 1;
  for (int i = 0; i < 2; ++i)
    step(accelerator().get_default_view(), *at_exit.data);
}

void census() {
  const std::vector<accelerator> all = accelerator::get_all();
  EXPECT(fake_rocr_count("queues") + fake_rocr_count("executables") + fake_rocr_count("blocks"), 0);
  std::printf("default: %ls\n", accelerator().get_device_path() == L"simd"
                                    ? L"simd"
                                    : accelerator().get_description().c_str());
  int gpus = 0;
  for (const accelerator& each : all)
    if (const std::wstring path = each.get_device_path(); path.starts_with(L"hsa:")) {
      ++gpus;
      if (const std::string failure = message_of([&] { EXPECT(works(each), true); });
          failure.empty())
        std::printf("%ls works\n", path.c_str());
      else
        std::puts(failure.c_str());
    }
  std::printf("%d GPUs\n", gpus);
}

void listing() {
  for (const accelerator& each : accelerator::get_all())
    std::printf("%ls ", each.get_device_path().c_str());
  EXPECT(accelerator() == accelerator::get_all()[1], true);
}

void why_not() {
  std::puts(message_of([] { accelerator(); }).c_str());
}

} // namespace

int main(int argc, char** argv) {
  return run_scenarios(argc, argv,
                       {SCENARIO(relocating_arrays), SCENARIO(short_after_long), SCENARIO(shapes),
                        SCENARIO(copies), SCENARIO(ordering), SCENARIO(raw_memory),
                        SCENARIO(kinds_of_memory), SCENARIO(aliases), SCENARIO(listing),
                        SCENARIO(peers), SCENARIO(ticks), SCENARIO(interop), SCENARIO(work_at_exit),
                        SCENARIO(census), SCENARIO(why_not)});
}
