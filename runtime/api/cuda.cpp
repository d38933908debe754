#include "api/status.h"
#include "backends/cuda/queue.h"
#include "devices/device.h"
#include "devices/queue.h"

#include <hcamp/cuda.h>

hcamp_status hcamp_cuda_use_stream(hcamp_queue* queue, hcamp_stream_user use, void* context) {
  using namespace hcamp::detail;
  return guarded([&] {
    queue->device().require_working();
    queue->resolved()->submit_directly([&](backend::queue& target) {
      return cuda::lend_stream(target, [&](cuda::stream_handle stream) { use(stream, context); });
    });
  });
}
