#include "lowering/workers.h"

#include "lowering/isolation.h"

#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/TimeProfiler.h>

#include <atomic>
#include <csignal>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hcamp::compiler {
namespace {

/// This process's own core is among them. Under `make -j` there are few others.
long free_cores() {
  if (long wanted = 0; !llvm::StringRef(llvm::sys::Process::GetEnv("HCC_JOBS").value_or(""))
                            .getAsInteger(10, wanted))
    return wanted;
  // The fourth field starts with the number of threads that can run.
  long running = 1;
  if (const auto load = llvm::MemoryBuffer::getFileAsStream("/proc/loadavg"))
    (*load)->getBuffer().split('/').first.rsplit(' ').second.getAsInteger(10, running);
  return std::min<long>(llvm::hardware_concurrency().compute_thread_count(),
                        sysconf(_SC_NPROCESSORS_ONLN) - running + 1);
}

/// Deals out the tasks' numbers to this process and its copies.
class shared_counter {
public:
  shared_counter()
      : memory_(mmap(nullptr, sizeof(counter), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
                     -1, 0)) {}
  ~shared_counter() {
    if (exists())
      munmap(memory_, sizeof(counter));
  }

  bool exists() const { return memory_ != MAP_FAILED; }
  std::size_t take() { return (*static_cast<counter*>(memory_))++; }

private:
  using counter = std::atomic<std::size_t>;
  void* memory_;
};

using task_results = std::vector<std::optional<std::string>>;

/// A copy of the process, which writes each result to a file in memory: number, size and bytes.
struct worker {
  pid_t process;
  int file;

  void collect(task_results& results) const {
    llvm::sys::RetryAfterSignal(-1, waitpid, process, nullptr, 0);
    const auto written = llvm::MemoryBuffer::getOpenFile(file, "", /*FileSize=*/-1);
    close(file);
    if (!written)
      return;
    llvm::DataExtractor in((*written)->getBuffer(), /*IsLittleEndian=*/true, 0);
    llvm::DataExtractor::Cursor at(0);
    while (at && !in.eof(at)) {
      const std::uint64_t number = in.getU64(at);
      const llvm::StringRef result = in.getBytes(at, in.getU64(at));
      if (at)
        results[number] = result.str();
    }
    llvm::consumeError(at.takeError());
  }
};

[[noreturn]] void work(int file, shared_counter& numbers, std::size_t count,
                       llvm::function_ref<std::string(std::size_t)> task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fail_quietly([](void*, const char*, bool) { _exit(1); });
  llvm::raw_fd_ostream out(file, /*shouldClose=*/false, /*unbuffered=*/true);
  llvm::support::endian::Writer words(out, llvm::endianness::little);
  for (std::size_t number = 0; (number = numbers.take()) < count;) {
    const std::string result = task(number);
    words.write<std::uint64_t>({number, result.size()});
    out << result;
  }
  _exit(0);
}

} // namespace

std::vector<std::string> share_tasks(std::size_t count,
                                     llvm::function_ref<std::string(std::size_t)> task) {
  task_results results(count);
  // A trace would lack the work of the copies.
  const long processes = llvm::timeTraceProfilerEnabled() ? 1 : std::min<long>(free_cores(), count);
  if (shared_counter numbers; processes > 1 && numbers.exists()) {
    std::vector<worker> workers;
    for (long started = 1; started < processes; ++started) {
      const int file = memfd_create("hcamp", MFD_CLOEXEC);
      const pid_t process = file < 0 ? -1 : fork();
      if (process == 0)
        work(file, numbers, count, task);
      if (process > 0)
        workers.push_back({process, file});
      else
        close(file);
    }
    for (std::size_t number = 0; (number = numbers.take()) < count;)
      results[number] = task(number);
    for (const worker& each : workers)
      each.collect(results);
  }
  std::vector<std::string> all;
  for (auto&& [number, result] : llvm::enumerate(results))
    all.push_back(result ? std::move(*result) : task(number));
  return all;
}

} // namespace hcamp::compiler
