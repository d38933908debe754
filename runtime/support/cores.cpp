#include "support/cores.h"

#include "support/cpu_quota.h"
#include "support/error.h"
#include "support/settings.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include <dlfcn.h>
#include <sched.h>

namespace hcamp::detail {
namespace {

/// As many as Linux can be built for.
constexpr unsigned most_cores = 8192;

class core_set {
public:
  /// 0 is the calling thread.
  void add_those_of(pid_t thread) {
    core_set other;
    if (sched_getaffinity(thread, sizeof bits_, other.bits_.data()) == 0)
      CPU_OR_S(sizeof bits_, bits_.data(), bits_.data(), other.bits_.data());
  }
  void add(int core) { CPU_SET_S(core, sizeof bits_, bits_.data()); }
  unsigned size() const { return CPU_COUNT_S(sizeof bits_, bits_.data()); }
  void give_to_this_thread() const { sched_setaffinity(0, sizeof bits_, bits_.data()); }

private:
  std::array<cpu_set_t, most_cores / CPU_SETSIZE> bits_{};
};

/// Linux keeps a mask for each thread only. This is what `taskset` or a job's launcher gave.
constinit core_set cores_at_load;

[[gnu::constructor]] void note_cores_at_load() { cores_at_load.add_those_of(0); }

template <typename Function> Function* program_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// GCC's OpenMP pins the main thread while it loads, which may be before this library does.
void add_openmp_places(core_set& cores) {
  if (std::ranges::all_of(std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"},
                          [](const char* name) { return variable(name).empty(); }))
    return;
  auto* const place_count = program_function<int()>("omp_get_num_places");
  auto* const size_of = program_function<int(int)>("omp_get_place_num_procs");
  auto* const list = program_function<void(int, int*)>("omp_get_place_proc_ids");
  if (place_count == nullptr || size_of == nullptr || list == nullptr)
    return;
  for (int place = 0; place < place_count(); ++place) {
    std::vector<int> members(size_of(place));
    list(place, members.data());
    for (const int core : members)
      cores.add(core);
  }
}

const core_set& process_cores() {
  static const core_set cores = [] {
    core_set found = cores_at_load;
    found.add_those_of(0);
    // A pinned thread may have loaded this library.
    ignoring_errors([&] {
      for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task"))
        found.add_those_of(std::stoi(thread.path().filename()));
    });
    ignoring_errors([&] { add_openmp_places(found); });
    return found;
  }();
  return cores;
}

} // namespace

unsigned core_count() {
  static const unsigned count = [] {
    const unsigned allowed = std::max(1U, process_cores().size());
    const std::optional<unsigned> wanted = number_in_variable("HCAMP_THREADS");
    if (wanted && (*wanted == 0 || *wanted > most_cores))
      throw error(HCAMP_INVALID_ARGUMENT, "HCAMP_THREADS is ", *wanted,
                  ". Set it to a number from 1 to ", most_cores, ", or unset it.");
    return wanted ? *wanted : std::min(allowed, cores_in_quota("/").value_or(allowed));
  }();
  return count;
}

void allow_all_cores() noexcept { process_cores().give_to_this_thread(); }

} // namespace hcamp::detail
