/// \file
/// Launches that go to the driver together, as a graph whose nodes are set anew each time. Setting
/// a node costs the host a tenth of a launch, and the GPU starts it in a third of the time.
#pragma once

#include "backends/cuda/driver.h"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace hcamp::detail::cuda {

struct kernel_call {
  /// The context must be current.
  result launch(stream_handle stream) const;

  function_handle entry;
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned shared_bytes;
  std::span<std::byte> parameter;
};

/// The context must be current.
class launch_batch {
public:
  static constexpr std::size_t capacity = 16;

  launch_batch();
  ~launch_batch();

  bool empty() const { return size_ == 0; }
  bool is_full() const { return size_ == capacity; }
  /// Copies the parameter.
  void add(const kernel_call& call);
  /// Empties the batch. Unless it was full, its launches go one by one.
  result send(stream_handle stream);
  void drop_graphs();

private:
  class chain;

  bool send_as_graph(stream_handle stream);

  std::array<kernel_call, capacity> calls_{};
  std::array<std::vector<std::byte>, capacity> parameters_;
  std::size_t size_ = 0;
  /// They take turns, since the driver may make the host wait to change one that is running.
  std::array<std::unique_ptr<chain>, 4> chains_;
  std::size_t turn_ = 0;
};

} // namespace hcamp::detail::cuda
