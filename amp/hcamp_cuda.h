/// \file
/// Lets cuBLAS and other CUDA code work in the queue of an accelerator_view of either dialect.
#pragma once
#pragma hcamp_ignore_user_macros

#include <hcamp/core/detail/exceptions.h>
#include <hcamp/core/detail/internals.h>
#include <hcamp/cuda.h>

#include <exception>

struct CUstream_st;

namespace hcamp {

/// Calls `enqueue` with the view's cudaStream_t. What it adds to the stream runs after the view's
/// earlier work, and later work and waits include it. `enqueue` must not call hcamp.
/// Throws unsupported_feature unless the view is of an NVIDIA GPU.
template <class View, class Enqueue> void with_cuda_stream(const View& view, Enqueue enqueue) {
  struct call {
    Enqueue& enqueue;
    std::exception_ptr failure;
  } pending = {enqueue, nullptr};
  const hcamp_stream_user use = [](void* stream, void* context) {
    call& made = *static_cast<call*>(context);
    try {
      made.enqueue(static_cast<CUstream_st*>(stream));
    } catch (...) {
      made.failure = std::current_exception();
    }
  };
  detail::throw_if_failed(hcamp_cuda_use_stream(detail::internals::queue(view), use, &pending));
  if (pending.failure)
    std::rethrow_exception(pending.failure);
}

} // namespace hcamp
