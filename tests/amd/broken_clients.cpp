/// \file
/// A small client of ROCr that can be given any one fault, and what the fake must say of each.
/// strictness.cl builds the code objects and runs this.
#include "fake_rocr/control.h"

#include <hsa/hsa_ext_amd.h>

#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr std::pair<std::string_view, std::string_view> verdicts[] = {
    {"none", "status 0"},
    // Handles.
    {"no init", "before hsa_init"},
    {"call after shut-down", "after hsa_shut_down"},
    {"dead signal", "dead or foreign"},
    {"leak", "leaks at shut-down"},
    {"double free", "freed twice"},
    {"first agent taken for a GPU", "hsa_queue_create"},
    // Memory.
    {"host reads device memory", "Segmentation fault"},
    {"host rings the doorbell itself", "Segmentation fault"},
    {"empty allocation", "hsa_amd_memory_pool_allocate"},
    {"device memory locked", "a pool's memory is locked"},
    {"unlocked by the alias", "another address than the host's"},
    {"freed in flight", "freed while work in flight"},
    {"access list replaced", "no access to the arguments"},
    // Loading.
    {"hidden", "hidden arguments"},
    {"version5", "not of version 4"},
    {"other", "hsa_executable_load_agent_code_object"},
    {"undefined", "undefined symbol"},
    {"not frozen", "before its executable is frozen"},
    {"name without suffix", "hsa_executable_get_symbol_by_name"},
    {"unloaded in flight", "destroyed while its kernel is in flight"},
    // Queues.
    {"header first", "a reserved field is not 0"},
    {"doorbell first", "not published"},
    {"doorbell backwards", "goes backwards"},
    {"ring overrun", "not published"},
    {"slot rewritten", "written while its packet waits"},
    {"queue destroyed early", "destroyed with packets in it"},
    // Packets.
    {"no dimensions", "number of dimensions"},
    {"grid counted in groups", "smaller than its group"},
    {"unused dimension", "unused dimension is not 1"},
    {"group too large", "was not built for"},
    {"too much group memory", "more than 64 KiB"},
    {"too little group memory", "smaller than the kernel needs"},
    {"kernel of another GPU", "loaded for another agent"},
    {"arguments in the wrong pool", "not in the pool for arguments"},
    {"arguments misaligned", "not aligned"},
    {"stale argument", "not written for this launch"},
    {"arguments reused early", "arguments change"},
    // Timing.
    {"no acquire", "may miss what the host"},
    {"no release", "before the host can see"},
    {"no barrier bit", "the launches ran in order"},
    {"copy not ordered", "the copy came back"},
    {"signal reused", "reused while something waits"},
    {"signal shared", "completion signal is shared"},
    {"endless wait", "would not end after a fault"},
    // Copies and faults.
    {"empty copy awaited", "the signal fell"},
    {"empty list of dependencies", "hsa_amd_memory_async_copy"},
    {"overlap", "ranges overlap"},
    {"overrun", "overruns its memory"},
    {"wrong agent", "names the wrong agent"},
    {"ordinary memory", "ROCr did not allocate"},
    {"no error callback", "would abort on a queue error"},
};

std::string_view fault;

bool has(std::string_view which) { return fault == which; }

void expect(bool holds, const char* what) {
  if (holds)
    return;
  std::fprintf(stderr, "failed: %s\n", what);
  _exit(1);
}

#define CALL(function, ...) expect(function(__VA_ARGS__) == HSA_STATUS_SUCCESS, #function)

hsa_amd_memory_pool_t pool_with(hsa_agent_t owner, std::uint32_t flags) {
  std::pair<std::uint32_t, hsa_amd_memory_pool_t> search{flags, {}};
  const auto visit = [](hsa_amd_memory_pool_t pool, void* data) {
    auto& [wanted, found] = *static_cast<decltype(search)*>(data);
    hsa_amd_segment_t segment{};
    std::uint32_t given = 0;
    hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
    if (segment == HSA_AMD_SEGMENT_GLOBAL)
      hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &given);
    if (given == wanted)
      found = pool;
    return HSA_STATUS_SUCCESS;
  };
  CALL(hsa_amd_agent_iterate_memory_pools, owner, visit, &search);
  return search.second;
}

class client {
public:
  void run() {
    start();
    allocate();
    load();
    copy();
    launch();
    stop();
  }

private:
  void start() {
    if (!has("no init"))
      CALL(hsa_init, );
    std::vector<hsa_agent_t> agents;
    const auto add = [](hsa_agent_t each, void* list) {
      static_cast<decltype(agents)*>(list)->push_back(each);
      return HSA_STATUS_SUCCESS;
    };
    CALL(hsa_iterate_agents, add, &agents);
    gpu_ = agents[2];
    other_gpu_ = agents[3];
    cpu_ = agents[4];
    CALL(hsa_queue_create, has("first agent taken for a GPU") ? agents[0] : gpu_, 64,
         HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, UINT32_MAX, UINT32_MAX, &queue_);
    for (hsa_signal_t* each : {&gate_, &first_, &second_})
      CALL(hsa_signal_create, 1, 0, nullptr, each);
  }

  void allocate() {
    const auto from = [&](hsa_agent_t owner, std::uint32_t flags) {
      void* memory = nullptr;
      CALL(hsa_amd_memory_pool_allocate, pool_with(owner, flags), has("empty allocation") ? 0 : 256,
           0, &memory);
      CALL(hsa_amd_agents_allow_access, 1, &gpu_, nullptr, memory);
      return static_cast<long*>(memory);
    };
    device_ = from(gpu_, 4);
    pinned_ = from(cpu_, 2);
    arguments_ = from(cpu_, has("arguments in the wrong pool") ? 2 : 3);
    if (has("access list replaced"))
      CALL(hsa_amd_agents_allow_access, 1, &other_gpu_, nullptr, arguments_);
    if (has("host reads device memory"))
      pinned_[0] = device_[0];
    void* alias = nullptr;
    CALL(hsa_amd_memory_lock, has("device memory locked") ? device_ : &ordinary_, 8, &gpu_, 1,
         &alias);
    CALL(hsa_amd_memory_unlock, has("unlocked by the alias") ? alias : &ordinary_);
  }

  void load() {
    std::ifstream file(std::string(fault) + ".hsaco");
    if (!file)
      file = std::ifstream("sound.hsaco");
    code_.assign(std::istreambuf_iterator<char>(file), {});
    const hsa_agent_t target = has("kernel of another GPU") ? other_gpu_ : gpu_;
    CALL(hsa_code_object_reader_create_from_memory, code_.data(), code_.size(), &reader_);
    CALL(hsa_executable_create_alt, HSA_PROFILE_FULL, {}, nullptr, &executable_);
    CALL(hsa_executable_load_agent_code_object, executable_, target, reader_, nullptr, nullptr);
    if (!has("not frozen"))
      CALL(hsa_executable_freeze, executable_, nullptr);
    hsa_executable_symbol_t symbol{};
    CALL(hsa_executable_get_symbol_by_name, executable_,
         has("name without suffix") ? "add" : "add.kd", &target, &symbol);
    CALL(hsa_executable_symbol_get_info, symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
         &kernel_);
  }

  /// The gate holds the work back until the client has had the time to go wrong.
  void copy() {
    pinned_[0] = 42;
    const long* const source = has("ordinary memory") ? &ordinary_ : pinned_;
    if (has("overlap"))
      CALL(hsa_amd_memory_async_copy, device_ + 1, gpu_, device_, gpu_, 16, 0, nullptr, first_);
    const std::size_t bytes = has("overrun") ? 257 : has("empty copy awaited") ? 0 : 8;
    CALL(hsa_amd_memory_async_copy, device_, gpu_, source, has("wrong agent") ? gpu_ : cpu_, bytes,
         has("empty list of dependencies") ? 0 : 1, &gate_, first_);
    CALL(hsa_amd_memory_async_copy, pinned_ + 1, cpu_, device_, gpu_, 8, 1,
         has("copy not ordered") ? &gate_ : &first_, has("signal shared") ? first_ : second_);
    if (has("signal reused"))
      hsa_signal_store_screlease(first_, 1);
    if (has("freed in flight"))
      CALL(hsa_amd_memory_pool_free, device_);
    open_gate_and_wait();
    expect(pinned_[1] == 42, "the copy came back");
  }

  void launch() {
    hsa_barrier_and_packet_t barrier{};
    barrier.header = 0x1503;
    barrier.dep_signal[0] = gate_;
    for (int i = 0; i < (has("ring overrun") ? 66 : 1); ++i)
      publish(std::bit_cast<hsa_kernel_dispatch_packet_t>(barrier));
    dispatch(arguments_, 1, first_);
    dispatch(arguments_ + (has("arguments misaligned") ? 3 : 2), 2, second_);
    if (has("doorbell backwards"))
      hsa_signal_store_screlease(queue_->doorbell_signal, 0);
    if (has("slot rewritten"))
      ++slot(1).grid_size_x;
    if (has("arguments reused early"))
      arguments_[1] = 3;
    if (has("unloaded in flight"))
      CALL(hsa_executable_destroy, executable_);
    if (has("queue destroyed early"))
      CALL(hsa_queue_destroy, queue_);
    if (has("no error callback"))
      fake_rocr_fail_once("kernel");
    open_gate_and_wait();
    expect(static_cast<const long*>(fake_rocr_last_arguments())[1] == 2,
           "the launches ran in order");
  }

  void dispatch(long* arguments, long amount, hsa_signal_t done) {
    arguments[0] = reinterpret_cast<long>(device_);
    if (!has("stale argument"))
      arguments[1] = amount;
    hsa_kernel_dispatch_packet_t packet{};
    packet.header = has("no acquire")       ? 0x1302
                    : has("no release")     ? 0x0d02
                    : has("no barrier bit") ? 0x1402
                                            : 0x1502;
    packet.setup = has("no dimensions") ? 0 : 1;
    packet.workgroup_size_x = has("group too large") ? 512 : 64;
    packet.grid_size_x = has("grid counted in groups") ? 16 : 1024;
    packet.workgroup_size_y = packet.workgroup_size_z = packet.grid_size_z = 1;
    packet.grid_size_y = has("unused dimension") ? 2 : 1;
    packet.group_segment_size = has("too much group memory")     ? 65540
                                : has("too little group memory") ? 252
                                                                 : 256;
    packet.kernel_object = kernel_;
    packet.kernarg_address = arguments;
    packet.completion_signal = done;
    publish(packet);
  }

  hsa_kernel_dispatch_packet_t& slot(std::uint64_t index) const {
    return static_cast<hsa_kernel_dispatch_packet_t*>(queue_->base_address)[index % queue_->size];
  }

  void publish(hsa_kernel_dispatch_packet_t packet) {
    const std::uint64_t index = hsa_queue_add_write_index_scacq_screl(queue_, 1);
    if (has("doorbell first"))
      hsa_signal_store_screlease(queue_->doorbell_signal, index);
    const std::uint16_t header = packet.header;
    if (has("header first")) {
      std::atomic_ref(slot(index).header) = header;
      sleep(30);
    }
    std::memcpy(&slot(index).setup, &packet.setup, sizeof packet - sizeof header);
    std::atomic_ref(slot(index).header) = header;
    if (has("host rings the doorbell itself"))
      *std::bit_cast<std::atomic<std::uint64_t>*>(queue_->doorbell_signal) = index;
    hsa_signal_store_screlease(queue_->doorbell_signal, index);
  }

  void open_gate_and_wait() {
    hsa_signal_store_screlease(gate_, 0);
    const std::uint64_t ticks = has("endless wait") ? UINT64_MAX : 1'000'000;
    for (const hsa_signal_t each : {first_, second_})
      for (int tries = has("empty copy awaited") ? 10 : 10'000;
           hsa_signal_wait_scacquire(each, HSA_SIGNAL_CONDITION_LT, 1, ticks, {}) != 0;)
        expect(--tries > 0, "the signal fell");
    for (const hsa_signal_t each : {gate_, first_, second_})
      hsa_signal_store_screlease(each, 1);
  }

  void stop() {
    CALL(hsa_queue_destroy, queue_);
    CALL(hsa_executable_destroy, executable_);
    CALL(hsa_code_object_reader_destroy, reader_);
    for (const hsa_signal_t each : {gate_, first_, second_})
      CALL(hsa_signal_destroy, each);
    if (has("dead signal"))
      hsa_signal_load_scacquire(gate_);
    for (long* memory : {device_, pinned_})
      CALL(hsa_amd_memory_pool_free, memory);
    if (!has("leak"))
      CALL(hsa_amd_memory_pool_free, has("double free") ? device_ : arguments_);
    CALL(hsa_shut_down, );
    if (has("call after shut-down"))
      hsa_signal_create(1, 0, nullptr, &gate_);
  }

  hsa_agent_t gpu_{}, other_gpu_{}, cpu_{};
  hsa_queue_t* queue_ = nullptr;
  hsa_signal_t gate_{}, first_{}, second_{};
  long* device_ = nullptr;
  long* pinned_ = nullptr;
  long* arguments_ = nullptr;
  long ordinary_ = 0;
  std::string code_;
  hsa_code_object_reader_t reader_{};
  hsa_executable_t executable_{};
  std::uint64_t kernel_ = 0;
};

/// What the client prints, and how it ends.
std::string outcome_of(std::string_view chosen) {
  std::array<int, 2> ends{};
  expect(pipe(ends.data()) == 0, "a pipe");
  if (fork() == 0) {
    dup2(ends[1], STDERR_FILENO);
    fault = chosen;
    client().run();
    _exit(0);
  }
  close(ends[1]);
  int status = 0;
  wait(&status);
  std::array<char, 512> text{};
  expect(read(ends[0], text.data(), text.size() - 1) >= 0, "reading the pipe");
  close(ends[0]);
  return text.data() + (WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                            : "status " + std::to_string(WEXITSTATUS(status)));
}

} // namespace

int main() {
  setenv("FAKE_ROCR_GPUS", "gfx906,gfx906", 1);
  int missed = 0;
  for (const auto& [name, verdict] : verdicts)
    if (const std::string outcome = outcome_of(name); outcome.find(verdict) == std::string::npos) {
      std::printf("%s: expected '%s', got '%s'\n", std::string(name).c_str(),
                  std::string(verdict).c_str(), outcome.c_str());
      std::fflush(stdout);
      ++missed;
    }
  return missed;
}
