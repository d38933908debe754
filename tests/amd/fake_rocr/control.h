/// \file
/// What tests can ask of the fake ROCr, beyond the real one's functions.
///
/// A breach of one of ROCr's rules ends the process with a message and the status 86. These
/// variables set up the machine:
///
///   FAKE_ROCR_GPUS   such as "gfx906,gfx1100+no-peers"; if it is not set, hsa_init fails.
///                    +no-atomics: the link lacks them. +silent: no packet ever finishes.
///                    +no-peers: no other GPU can map its memory. +no-memory: it has none.
///                    +small: it has 512 MiB. +apu: it is part of the CPU. +old: ROCr cannot say
///                    whether it is. +no-fine: it has no fine-grained memory. +no-scratch: there is
///                    none for a kernel's local arrays.
///   FAKE_ROCR_FAIL   a function that always fails
///   FAKE_ROCR_CRASH  a function that faults on the doorbell's page, as on some RISC-V hosts
#pragma once

#include <hsa/hsa.h>

#include <cstddef>

extern "C" {

/// Makes the next call of the function fail. "kernel" makes the next kernel trap, and "copy" makes
/// the next copy fail once it runs.
void fake_rocr_fail_once(const char* what);
/// The calls of a function so far, or the "blocks", "queues" or "executables" that are alive, or
/// how often a freed address was handed out again: "reuses".
long fake_rocr_count(const char* what);
/// Whether the GPUs see the host or each other change this memory during a launch.
bool fake_rocr_is_fine_grained(const void* address);
/// The argument block of the kernel that ran last.
const void* fake_rocr_last_arguments();

struct fake_rocr_launch {
  const char* processor;
  const void* code_object;
  std::size_t code_bytes;
  const char* symbol;
  const hsa_kernel_dispatch_packet_t* packet;
  void* arguments; ///< A copy, aligned to 64 bytes.
};

/// Stands for the hardware. The fake reads no machine code: it runs the CPU code of the same hcamp
/// kernel over the packet's grid, and skips any other kernel. An emulator may interpose this.
void fake_rocr_execute(const fake_rocr_launch* launch);
}
