/// \file
/// Graphs of kernels. A node follows the one that was added before it, and must say so.
#include "program.h"

#include "backends/cuda/driver.h"

#include <atomic>

namespace {

using hcamp::detail::cuda::kernel_node;

constexpr int invalid_graph_argument = 1;

struct node {
  /// The driver copies the parameter at once.
  explicit node(const kernel_node& given) : shape(given) {
    const auto* const first = static_cast<const char*>(given.parameters[0]);
    parameter.assign(first, first + entry()->parameter_bytes);
  }

  const ptx::entry* entry() const { return reinterpret_cast<const ptx::entry*>(shape.entry); }

  kernel_node shape;
  std::vector<char> parameter;
};

/// A node's handle counts from 1.
using graph = std::vector<node>;

std::atomic<long> graph_launches = 0;

} // namespace

extern "C" {

int cuLaunchKernel(const ptx::entry*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, void*, void**);

/// For tests.
long emulated_graph_launches() { return graph_launches; }

int cuGraphCreate(graph** made) {
  *made = new graph;
  return 0;
}
int cuGraphDestroy(const graph* doomed) {
  delete doomed;
  return 0;
}
int cuGraphAddKernelNode(std::size_t* added, graph* nodes, const std::size_t* followed,
                         std::size_t followed_count, const kernel_node* shape) {
  if (nodes->empty() ? followed_count != 0 : followed_count != 1 || *followed != nodes->size())
    return invalid_graph_argument;
  nodes->emplace_back(*shape);
  *added = nodes->size();
  return 0;
}
int cuGraphInstantiate_v2(graph** runnable, const graph* nodes) {
  *runnable = new graph(*nodes);
  return 0;
}
int cuGraphExecDestroy(const graph* doomed) { return cuGraphDestroy(doomed); }
int cuGraphExecKernelNodeSetParams(graph* runnable, std::size_t number, const kernel_node* shape) {
  runnable->at(number - 1) = node(*shape);
  return 0;
}
int cuGraphLaunch(graph* runnable, void* stream) {
  ++graph_launches;
  for (node& each : *runnable) {
    void* parameter = each.parameter.data();
    const auto [x, y, z] = each.shape.blocks;
    const auto [width, height, depth] = each.shape.threads;
    if (const int code = cuLaunchKernel(each.entry(), x, y, z, width, height, depth,
                                        each.shape.shared_bytes, stream, &parameter))
      return code;
  }
  return 0;
}
}
