#include "harness/options.h"

#include "harness/catalogue.h"

#include <algorithm>
#include <stdexcept>

namespace benchmark {

options parse_options(std::span<char* const> arguments) {
  options result;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string option = *next++;
    const auto take_value = [&]() -> std::string {
      if (next == arguments.end())
        throw std::invalid_argument(option + " needs a value");
      return *next++;
    };

    if (option == "--on")
      result.accelerators.push_back(take_value());
    else if (option == "--only")
      result.workloads.push_back(take_value());
    else if (option == "--chart")
      result.chart = take_value();
    else if (option == "--alone")
      result.is_alone = true;
    else if (option == "--check")
      result.check_only = true;
    else if (option == "--help" || option == "-h")
      result.help = true;
    else
      throw std::invalid_argument("unknown option '" + option + "'");
  }

  for (const std::string& name : result.workloads)
    if (std::ranges::count(catalogue(), name, &catalogue_entry::name) == 0)
      throw std::invalid_argument("unknown workload '" + name + "'");
  return result;
}

std::string usage() {
  std::string text = R"(usage: hcamp-benchmark [OPTION]...

Runs C++ AMP workloads beside their twins: CUDA on cuda:N, and OpenMP on simd, with PoCL and ISPC
if the build found them. Checks every result, and exits with 1 if one is wrong.

  --on PATH     the accelerator, such as simd, ref or cuda:0; may be repeated
                (default: simd, and cuda:0 if present)
  --only NAME   run only this workload; may be repeated
  --alone       leave out the twins
  --check       run once at small sizes, and only check the results
  --chart FILE  draw the last accelerator's speed-ups, as SVG

Workloads:
)";
  for (const catalogue_entry& entry : catalogue())
    text.append("  ").append(entry.name).append("\n");
  return text;
}

} // namespace benchmark
