#include "harness/target.h"

#include "amp/accelerators.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace benchmark {
namespace {

void require_known(const std::string& path, const std::vector<std::string>& known_paths) {
  if (std::ranges::count(known_paths, path) != 0)
    return;
  std::string message = "no accelerator '" + path + "' runs kernels here; choose from:";
  for (const std::string& known : known_paths)
    message.append(" ").append(known);
  throw std::runtime_error(message);
}

target make_target(const std::string& path, bool check_only) {
  constexpr std::string_view cuda_prefix = "cuda:";

  target result{.path = path, .description = accelerator_description(path)};
  if (!check_only)
    result.sizes = path == "simd" || path == "ref" ? scale::cpu : scale::gpu;

  if (path == "simd") {
    result.peers.push_back(peer_kind::openmp);
    if (has_opencl_twins)
      result.peers.push_back(peer_kind::pocl);
    if (has_ispc_twins)
      result.peers.push_back(peer_kind::ispc);
  } else if (has_cuda_twins && path.starts_with(cuda_prefix)) {
    result.peers.push_back(peer_kind::cuda);
    result.cuda_device = std::stoi(path.substr(cuda_prefix.size()));
  }
  return result;
}

} // namespace

std::string name_of(peer_kind peer) {
  constexpr const char* names[] = {"OpenMP", "PoCL", "ISPC", "CUDA"};
  return names[static_cast<int>(peer)];
}

std::vector<target> choose_targets(std::vector<std::string> paths, bool check_only) {
  const std::vector<std::string> known_paths = kernel_accelerator_paths();
  if (paths.empty()) {
    paths.emplace_back("simd");
    if (std::ranges::count(known_paths, "cuda:0") != 0)
      paths.emplace_back("cuda:0");
  }

  std::vector<target> targets;
  for (const std::string& path : paths) {
    require_known(path, known_paths);
    targets.push_back(make_target(path, check_only));
  }
  return targets;
}

} // namespace benchmark
