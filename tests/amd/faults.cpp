// clang-format off
// What a program sees when a launch, a copy or the whole GPU fails on the fake ROCr.
// RUN: $hcc -hc -std=c++20 -march=x86-64-v2 -Wall -Wextra -Werror --offload-arch=gfx906 $source \
// RUN:   -L"$FAKES" -lhsa-runtime64 -o scenario
// RUN: on() { LD_LIBRARY_PATH=$FAKES FAKE_ROCR_GPUS=$1 CUDA_VISIBLE_DEVICES= \
// RUN:   timeout 100 ./scenario "${@:2}"; }
//
// RUN: on gfx906+no-scratch,gfx906 no_scratch no_scratch_for_lent_queue
// RUN: on gfx906,gfx906 memory_fault; on gfx906,gfx906 trap; on gfx906,gfx906 failed_copy
// RUN: on gfx906+no-atomics+silent,gfx906 no_atomics
// clang-format on
#include "fake_rocr/control.h"
#include "scenario.h"

#include <hc_am.hpp>

/// Timing puts marks around all work, which would hide a missing dependency.
void hcamp_ticks_enable() {}

namespace {

/// `harm` must lose hsa:0, for good, and leave hsa:1 working.
template <class Harm> void expect_loss(Harm harm, std::initializer_list<std::string> words) {
  const accelerator gpu(L"hsa:0");
  unsigned* const memory = hc::am_alloc(16, gpu, 0);
  std::string message;
  try {
    harm(gpu.get_default_view(), memory);
  } catch (const hc::accelerator_view_removed& failure) {
    message = failure.what();
  }
  for (const std::string& each : words)
    EXPECT(mentions(message, each), true);
  EXPECT(message_of([&] { works(gpu); }) == message, true);
  EXPECT(works(accelerator(L"hsa:1")), true);
}

/// The kernel to blame is neither the first nor the last.
void memory_fault() {
  expect_loss(
      [](const hc::accelerator_view& view, unsigned* memory) {
        hc::array<unsigned> innocent(4, view);
        step(view, innocent);
        step(view, memory, 1024);
        step(view, innocent).wait();
      },
      {"a memory fault at the address 0x",
       "scenario.h:" + std::to_string(pointer_step_line) + ". "});
}

void trap() {
  expect_loss(
      [](const hc::accelerator_view& view, unsigned* memory) {
        fake_rocr_fail_once("kernel");
        step(view, memory).wait();
      },
      {"HSA_STATUS_ERROR_EXCEPTION", "scenario.h:" + std::to_string(pointer_step_line) + ". "});
}

void failed_copy() {
  expect_loss(
      [](const hc::accelerator_view& view, unsigned* memory) {
        fake_rocr_fail_once("copy");
        view.copy_async(memory, memory + 1, 4);
        step(view, memory).wait();
      },
      {"a copy has failed"});
}

constexpr int locals_line = __LINE__ + 2;
void use_locals(const hc::accelerator_view& view, unsigned* data) {
  hc::parallel_for_each(view, hc::extent<1>(4), [=](index<1> i) [[hc]] {
    volatile unsigned locals[500];
    locals[data[0] % 500] = 0;
    data[i[0]] = locals[data[0] % 500];
  });
}

/// Only that launch fails. The work behind it fills the ring, and goes through a copy.
void no_scratch() {
  const accelerator gpu(L"hsa:0");
  const hc::accelerator_view view = gpu.create_view();
  unsigned* const pinned = hc::am_alloc(16, gpu, amHostPinned);
  unsigned* const memory = hc::am_alloc(16, gpu, 0);
  view.set_cu_mask({true, true});
  for (const int steps : {1, 200}) {
    std::fill_n(pinned, 4, 1);
    view.copy_async(pinned, memory, 16);
    step(view, memory);
    use_locals(view, memory);
    for (int i = 0; i < steps; ++i)
      step(view, memory);
    view.copy_async(memory, pinned, 16);
    std::string message;
    try {
      view.wait();
    } catch (const hc::out_of_memory& failure) {
      message = failure.what();
    }
    EXPECT(mentions(message, "cpp:" + std::to_string(locals_line) +
                                 " on accelerator \"hsa:0\": there is no room for its local "
                                 "variables, which take 20"),
           true);
    EXPECT(pinned[3], after_steps(1, 1 + steps));
  }
  view.wait();
  EXPECT(fake_rocr_count("hsa_amd_queue_cu_set_mask"), 3);
  EXPECT(works(gpu), true);
}

void no_scratch_for_lent_queue() {
  expect_loss(
      [](const hc::accelerator_view& view, unsigned* memory) {
        view.get_hsa_queue();
        use_locals(view, memory);
        view.wait();
      },
      {"no room for the local variables", "Make them smaller"});
}

void no_atomics() {
  expect_loss([](const hc::accelerator_view& view, unsigned* memory) { step(view, memory).wait(); },
              {"has no PCIe atomics", "hc-info"});
}

} // namespace

int main(int argc, char** argv) {
  return run_scenarios(argc, argv,
                       {SCENARIO(no_scratch), SCENARIO(no_scratch_for_lent_queue),
                        SCENARIO(memory_fault), SCENARIO(trap), SCENARIO(failed_copy),
                        SCENARIO(no_atomics)});
}
