#include "harness/target.h"

#include "harness/catalogue.h"
#include "harness/options.h"
#include "sides/accelerators.h"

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

bool is_available(side peer) {
  const auto has_twin = [&](const auto& entry) { return entry.second.runners.contains(peer); };
  return std::ranges::any_of(catalogue(), has_twin) &&
         (!side_probes().contains(peer) || side_probes()[peer]());
}

target make_target(const std::string& path, const options& chosen) {
  constexpr std::string_view cuda_prefix = "cuda:";

  target result{
      .path = path, .description = accelerator_description(path), .is_timed = !chosen.check_only};
  if (!chosen.sizes.empty())
    result.sizes = chosen.sizes;
  else if (chosen.check_only)
    result.sizes = {scale::quick};
  else if (path == "simd" || path == "ref")
    result.sizes = {scale::small, scale::large};
  else
    result.sizes = {scale::gpu};
  result.call_sizes = result.sizes;
  if (chosen.sizes.empty() && result.sizes.front() == scale::gpu)
    result.call_sizes = {scale::small, scale::gpu};

  if (path == "simd") {
    result.peers = {side::openmp, side::pocl, side::intel, side::ispc};
  } else if (path.starts_with(cuda_prefix)) {
    result.peers = {side::cuda};
    result.cuda_device = std::stoi(path.substr(cuda_prefix.size()));
    if (result.is_timed)
      result.limits = gpu_limits::of(result.cuda_device);
  }
  result.peers.push_back(side::unchecked);
  std::erase_if(result.peers, [&](side peer) {
    const bool is_wanted = chosen.peers.empty() || std::ranges::count(chosen.peers, peer) != 0;
    return chosen.is_alone || !is_wanted || !is_available(peer);
  });
  for (const side peer : chosen.peers)
    if (std::ranges::count(result.peers, peer) == 0)
      throw std::runtime_error("this program has no " + name_of(peer) + " twins that run beside " +
                               path + "; docs/performance.md says how to add them");
  return result;
}

} // namespace

std::string name_of(side who) {
  constexpr const char* names[] = {"hcamp", "OpenMP", "PoCL", "Intel", "ISPC", "CUDA", "unchecked"};
  return names[static_cast<int>(who)];
}

std::string name_of(scale size) {
  constexpr const char* names[] = {"quick", "small", "large", "gpu"};
  return names[static_cast<int>(size)];
}

std::vector<target> choose_targets(const options& chosen) {
  const std::vector<std::string> known_paths = kernel_accelerator_paths();
  std::vector<std::string> paths = chosen.accelerators;
  if (paths.empty()) {
    paths.emplace_back("simd");
    if (std::ranges::count(known_paths, "cuda:0") != 0)
      paths.emplace_back("cuda:0");
  }

  std::vector<target> targets;
  for (const std::string& path : paths) {
    require_known(path, known_paths);
    targets.push_back(make_target(path, chosen));
  }
  return targets;
}

} // namespace benchmark
