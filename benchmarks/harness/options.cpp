#include "harness/options.h"

#include "harness/catalogue.h"

#include <stdexcept>

#include <getopt.h>
#include <strings.h>

namespace benchmark {
namespace {

template <class Enum> Enum value_named(const std::string& name, Enum first, Enum last) {
  for (int value = static_cast<int>(first); value <= static_cast<int>(last); ++value)
    if (strcasecmp(name_of(static_cast<Enum>(value)).c_str(), name.c_str()) == 0)
      return static_cast<Enum>(value);
  throw std::invalid_argument("unknown size or peer '" + name + "'");
}

} // namespace

options parse_options(int argc, char** argv) {
  static constexpr option known[] = {{"on", required_argument, nullptr, 'o'},
                                     {"only", required_argument, nullptr, 'w'},
                                     {"size", required_argument, nullptr, 's'},
                                     {"peer", required_argument, nullptr, 'p'},
                                     {"chart", required_argument, nullptr, 'g'},
                                     {"alone", no_argument, nullptr, 'a'},
                                     {"check", no_argument, nullptr, 'c'},
                                     {"markdown", no_argument, nullptr, 'm'},
                                     {"calls", no_argument, nullptr, 'l'},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}};

  options result;
  for (int found = 0; (found = getopt_long(argc, argv, ":h", known, nullptr)) != -1;) {
    switch (found) {
    case 'o':
      result.accelerators.emplace_back(optarg);
      break;
    case 'w':
      result.workloads.emplace_back(optarg);
      break;
    case 's':
      result.sizes.push_back(value_named(optarg, scale::quick, scale::gpu));
      break;
    case 'p':
      result.peers.push_back(value_named(optarg, side::openmp, side::unchecked));
      break;
    case 'g':
      result.chart = optarg;
      break;
    case 'l':
      result.only_calls = true;
      break;
    case 'a':
      result.is_alone = true;
      break;
    case 'c':
      result.check_only = true;
      break;
    case 'm':
      result.markdown = true;
      break;
    case 'h':
      result.help = true;
      break;
    case ':':
      throw std::invalid_argument(std::string(argv[optind - 1]) + " needs a value");
    default:
      throw std::invalid_argument("unknown option '" + std::string(argv[optind - 1]) + "'");
    }
  }
  if (optind < argc)
    throw std::invalid_argument("unknown option '" + std::string(argv[optind]) + "'");
  if (result.is_alone && !result.peers.empty())
    throw std::invalid_argument("--alone and --peer exclude each other");
  for (const std::string& name : result.workloads)
    if (!catalogue().contains(name))
      throw std::invalid_argument("unknown workload '" + name + "'");
  return result;
}

std::string usage() {
  std::string text = R"(usage: hcamp-benchmark [OPTION]...

Runs C++ AMP and hc workloads beside their twins: CUDA on cuda:N, and OpenMP on simd, with OpenCL
and ISPC if the build found them. Checks every result, and exits with 1 if one is wrong.

  --on PATH     the accelerator, such as simd, ref or cuda:0 (default: simd, and cuda:0 if present)
  --only NAME   run only this workload
  --size SIZE   quick, small, large or gpu (default: small and large on a CPU, else gpu,
                and for calls also small)
  --peer NAME   run only these twins: openmp, pocl, intel, ispc, cuda or unchecked
  --calls       run only the rows that time calls of the library
  --alone       leave out the twins
  --check       run once, by default at the quick size, and only check the results
  --markdown    print the tables as Markdown
  --chart FILE  draw the speed-ups of the last accelerator and size, as SVG

The first four options may be repeated.

Workloads:
)";
  for (const auto& [name, entry] : catalogue())
    text.append("  ").append(name).append(entry.kind == category::sealed ? " (sealed)\n" : "\n");
  return text;
}

} // namespace benchmark
