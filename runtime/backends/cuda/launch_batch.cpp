#include "backends/cuda/launch_batch.h"

#include <utility>

namespace hcamp::detail::cuda {

result kernel_call::launch(stream_handle stream) const {
  void* address = parameter.data();
  return driver().launch(entry, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2],
                         shared_bytes, stream, &address, nullptr);
}

/// A graph in which each kernel follows the one before it.
class launch_batch::chain {
public:
  chain() = default;
  chain(const chain&) = delete;
  chain& operator=(const chain&) = delete;

  /// The driver lets a graph that is running finish.
  ~chain() {
    if (runnable_ != nullptr)
      driver().destroy_runnable_graph(runnable_);
    if (graph_ != nullptr)
      driver().destroy_graph(graph_);
  }

  /// If this fails, nothing was launched and the chain is of no more use.
  bool launch(std::span<const kernel_call, capacity> calls, stream_handle stream) {
    const bool is_new = graph_ == nullptr;
    if (is_new && driver().create_graph(&graph_, 0) != success)
      return false;
    for (std::size_t place = 0; place < capacity; ++place) {
      const kernel_call& call = calls[place];
      void* address = call.parameter.data();
      const kernel_node node{call.entry, call.blocks, call.threads, call.shared_bytes, &address};
      const node_handle* const previous = place == 0 ? nullptr : &nodes_[place - 1];
      if ((is_new ? driver().add_kernel_node(&nodes_[place], graph_, previous, place == 0 ? 0 : 1,
                                             &node)
                  : driver().set_kernel_node(runnable_, nodes_[place], &node)) != success)
        return false;
    }
    if (is_new && driver().instantiate_graph(&runnable_, graph_, nullptr, nullptr, 0) != success)
      return false;
    return driver().launch_graph(runnable_, stream) == success;
  }

private:
  graph_handle graph_ = nullptr;
  runnable_graph_handle runnable_ = nullptr;
  std::array<node_handle, capacity> nodes_{};
};

launch_batch::launch_batch() = default;

launch_batch::~launch_batch() = default;

void launch_batch::add(const kernel_call& call) {
  parameters_[size_].assign(call.parameter.begin(), call.parameter.end());
  calls_[size_] = call;
  calls_[size_].parameter = parameters_[size_];
  ++size_;
}

result launch_batch::send(stream_handle stream) {
  // A graph takes memory on the GPU, which may have none left.
  const bool is_sent = is_full() && send_as_graph(stream);
  const std::size_t count = std::exchange(size_, 0);
  result outcome = success;
  for (std::size_t place = 0; !is_sent && place < count && outcome == success; ++place)
    outcome = calls_[place].launch(stream);
  return outcome;
}

bool launch_batch::send_as_graph(stream_handle stream) {
  std::unique_ptr<chain>& next = chains_[turn_++ % chains_.size()];
  if (next == nullptr)
    next = std::make_unique<chain>();
  if (!next->launch(calls_, stream))
    next = nullptr;
  return next != nullptr;
}

void launch_batch::drop_graphs() { chains_ = {}; }

} // namespace hcamp::detail::cuda
