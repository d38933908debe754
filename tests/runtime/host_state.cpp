/// \file
/// What the host's floating-point mode, signals, pinning and quotas do to kernels and threads.
#include "runtime/runtime_test.h"

#include "support/cpu_quota.h"

#include <cfenv>
#include <filesystem>
#include <fstream>

#include <malloc.h>
#include <xmmintrin.h>

BOOST_AUTO_TEST_SUITE(host_state)

using namespace runtime_test;

constexpr int many = 1 << 16;

/// Prints how many of many threads' results show another mode than the plain one.
static void print_results_in_other_modes(const wchar_t* path, int size) {
  const hc::array_view<float> small(size);
  const hc::array_view<int> is_plain(size);
  std::fill_n(small.data(), size, 0x1p-126F);
  hc::parallel_for_each(new_view(path), small.get_extent(), [=](hc::index<1> i) [[hc]] {
    const float subnormal = small[i] / 4;
    const float one = small[i] * 0x1p126F;
    const float infinity = one / (one - 1);
    is_plain[i] = subnormal * 0x1p100F == 0x1p-28F && one + small[i] == 1 && infinity > 0x1p127F;
  });
  std::printf("%td", std::count(is_plain.data(), is_plain.data() + size, 0));
}

BOOST_AUTO_TEST_CASE(kernels_have_one_floating_point_mode_and_the_host_keeps_its_own) {
  const auto program = [] {
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(FE_OVERFLOW);
    std::fesetround(FE_UPWARD);
    constexpr unsigned flushing = 0x8040;
    _mm_setcsr(_mm_getcsr() | flushing);
    feenableexcept(FE_ALL_EXCEPT & ~FE_OVERFLOW);
    const unsigned before = _mm_getcsr();
    // The later small launches run on this thread.
    for (const int size : {many, 1, 1, 1})
      for (const wchar_t* path : {L"simd", L"ref"})
        print_results_in_other_modes(path, size);
    std::printf(" %d%d%d%d", _mm_getcsr() == before, std::fegetround() == FE_UPWARD,
                fegetexcept() == (FE_ALL_EXCEPT & ~FE_OVERFLOW),
                std::fetestexcept(FE_ALL_EXCEPT) == FE_OVERFLOW);
    std::fesetenv(FE_DFL_ENV);
  };
  BOOST_TEST(output_of({}, program) == "00000000 1111");
}

static std::vector<pid_t> other_threads() {
  std::vector<pid_t> threads;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task"))
    if (const pid_t id = std::stoi(task.path().filename()); id != gettid())
      threads.push_back(id);
  return threads;
}

static bool blocks(int signal) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, signal) == 1;
}

BOOST_AUTO_TEST_CASE(no_thread_of_the_runtime_takes_a_signal) {
  const auto program = [] {
    const hc::accelerator_view stuck = new_view(L"test:a");
    const hc::accelerator_view follower = new_view(L"simd");
    add(new_view(L"simd"), hc::array_view<int>(many), 1).wait();
    follower.create_marker().then([] { std::printf("%d%d ", blocks(SIGINT), blocks(SIGSEGV)); });
    finish_all();
    hc::pinned_vector<int> value(1);
    const test_devices::pause paused;
    follower.create_blocking_marker(add_raw(stuck, value.data(), 1)).then([] {});
    std::printf("%d", blocks(SIGINT));
    // Any other thread that could take one of these would end the process.
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGHUP, SIGRTMIN}) {
      sigset_t only;
      sigemptyset(&only);
      sigaddset(&only, signal);
      pthread_sigmask(SIG_BLOCK, &only, nullptr);
      kill(getpid(), signal);
      std::printf(" %d", sigwaitinfo(&only, nullptr) == signal);
    }
  };
  BOOST_TEST(output_of({}, program) == "10 0 1 1 1 1 1");
}

BOOST_AUTO_TEST_CASE(the_handler_of_a_kernels_fault_runs_and_may_exit) {
  const auto program = [] {
    std::signal(SIGSEGV, [](int) {
      std::printf("%d", gettid() != getpid());
      std::exit(0);
    });
    const hc::accelerator_view queue = new_view(L"simd");
    add_raw(queue, unreadable_page(), 1);
    for (;;)
      pause();
  };
  BOOST_TEST(output_of({}, program) == "1");
}

static cpu_set_t cores_of(pid_t thread) {
  cpu_set_t cores{};
  sched_getaffinity(thread, sizeof cores, &cores);
  return cores;
}

static void print_core_count() { std::printf("%u", hc::accelerator(L"simd").get_cu_count()); }

BOOST_AUTO_TEST_CASE(a_pinned_first_user_leaves_all_cores_to_the_workers) {
  const auto program = [] {
    const cpu_set_t all = cores_of(0);
    const std::vector<pid_t> earlier = other_threads();
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    print_core_count();
    const hc::completion_future launch = add(new_view(L"simd"), hc::array_view<int>(many), 1);
    launch.wait();
    // A worker takes the cores once it runs. A sanitizer may have started a thread too.
    const auto is_spread = [&](pid_t thread) {
      const cpu_set_t cores = cores_of(thread);
      return std::ranges::count(earlier, thread) == 0 && CPU_EQUAL(&cores, &all);
    };
    while (std::ranges::none_of(other_threads(), is_spread))
      std::this_thread::yield();
  };
  BOOST_TEST(output_of({}, program) == output_of({}, print_core_count));
}

BOOST_AUTO_TEST_CASE(the_environment_sets_the_number_of_threads) {
  for (const std::string threads : {"1", "5"})
    BOOST_TEST(output_of({{"HCAMP_THREADS", threads}}, [] {
                 ints values(many, 1);
                 add(new_view(L"simd"), hc::array_view<int>(many, values), 1);
                 std::printf("%d ", values == ints(many, 2));
                 print_core_count();
               }) == "1 " + threads);
  for (const char* bad : {"0", "-1", "all", "100000"})
    BOOST_TEST(contains(output_of({{"HCAMP_THREADS", bad}}, print_core_count),
                        "threw: hcamp: HCAMP_THREADS is "));
}

/// 0 if a machine with these files sets no quota.
static unsigned quota_among(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root =
      std::filesystem::temp_directory_path() / ("hcamp-quota-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const unsigned cores = hcamp::detail::cores_in_quota(root).value_or(0);
  std::filesystem::remove_all(root);
  return cores;
}

BOOST_AUTO_TEST_CASE(the_tightest_quota_above_the_process_counts) {
  const auto version_2 = [](const char* top, const char* middle, const char* own) {
    return quota_among({{"proc/self/cgroup", "0::/pod/app"},
                        {"proc/self/mountinfo", "9 1 0:9 / /cg rw shared:4 - cgroup2 none rw"},
                        {"cg/cpu.max", top},
                        {"cg/pod/cpu.max", middle},
                        {"cg/pod/app/cpu.max", own},
                        {"cg/pod/other/cpu.max", "1000 100000"}});
  };
  BOOST_TEST(version_2("max 100000", "max 100000", "max 100000") == 0);
  BOOST_TEST(version_2("max 100000", "250000 100000", "800000 100000") == 3);
  BOOST_TEST(version_2("200000 50000", "", "max 100000") == 4);
  BOOST_TEST(version_2("nonsense", "5 0", "1000 100000") == 1);

  // A container sees its own group as the top of the mount.
  const auto version_1 = [](const char* group) {
    return quota_among(
        {{"proc/self/cgroup", std::string("5:cpuset:/x\n4:cpu,cpuacct:") + group + "\n0::/"},
         {"proc/self/mountinfo", "8 1 0:8 / /sets rw - cgroup cgroup rw,cpuset\n"
                                 "9 1 0:9 /box /c\\040g rw - cgroup cgroup rw,cpu,cpuacct"},
         {"c g/cpu.cfs_quota_us", "600000"},
         {"c g/cpu.cfs_period_us", "100000"},
         {"c g/free/cpu.cfs_quota_us", "-1"},
         {"c g/free/cpu.cfs_period_us", "100000"},
         {"c g/tight/cpu.cfs_quota_us", "200000"},
         {"c g/tight/cpu.cfs_period_us", "100000"}});
  };
  BOOST_TEST(version_1("/box") == 6);
  BOOST_TEST(version_1("/box/free") == 6);
  BOOST_TEST(version_1("/box/tight") == 2);
  BOOST_TEST(version_1("/elsewhere") == 0);
  BOOST_TEST(quota_among({}) == 0);
}

BOOST_AUTO_TEST_CASE(a_polled_launch_runs_although_every_worker_is_taken) {
  const auto program = [] {
    const gate first;
    const gate second;
    const hc::completion_future long_one = first.hold(new_view(L"simd"));
    first.await_kernel();
    // The host only spins here.
    const hc::completion_future spun_on = second.hold(new_view(L"ref"));
    second.await_kernel();
    const hc::array_view<int> values(many);
    const hc::accelerator_view queue = new_view(L"simd");
    const hc::completion_future polled = add(queue, values, 1);
    while (!polled.is_ready())
      std::this_thread::yield();
    std::printf("%d",
                add(queue, values, 1).wait_for(std::chrono::hours(1)) == std::future_status::ready);
    first.open();
    second.open();
  };
  BOOST_TEST(output_of({{"HCAMP_THREADS", "2"}}, program) == "1");
}

static void exit_on_interrupt() {
  std::signal(SIGINT, [](int) { std::exit(0); });
}

/// What a program's static objects do at exit, whatever was interrupted.
struct static_objects {
  ~static_objects() { std::printf("left"); }

  ints source = ints(many);
  hc::array_view<int> view{many, source};
  hc::accelerator_view queue = new_view(L"simd");
  hc::completion_future last;
};

BOOST_AUTO_TEST_CASE(a_signal_handler_may_exit_from_within_a_kernel) {
  const auto program = [] {
    static static_objects kept;
    std::atexit([] { kept.queue.wait(); });
    std::signal(SIGSEGV, [](int) { std::exit(0); });
    kept.last = add(kept.queue, kept.view, 1);
    kept.last.then([] {});
    // The one worker is taken, so the wait runs the faulting kernel.
    const gate busy;
    const hc::completion_future endless = busy.hold(new_view(L"simd"));
    busy.await_kernel();
    add_raw(kept.queue, unreadable_page(), 1).wait();
  };
  BOOST_TEST(output_of({{"HCAMP_THREADS", "2"}}, program) == "left");
}

BOOST_AUTO_TEST_CASE(a_signal_handler_may_exit_beside_an_endless_kernel) {
  const auto program = [] {
    static static_objects kept;
    const gate never_opened;
    exit_on_interrupt();
    never_opened.hold(kept.queue);
    kept.last = add(kept.queue, kept.view, 1);
    kept.last.then([] {});
    std::raise(SIGINT);
  };
  BOOST_TEST(output_of({}, program) == "left");
}

BOOST_AUTO_TEST_CASE(a_signal_handler_may_exit_while_the_heap_is_locked) {
  const auto program = [] {
    static const ints freed_at_exit(1000);
    add(new_view(L"simd"), hc::array_view<int>(many), 1);
    std::printf("flushed ");
    std::signal(SIGINT, [](int) { std::exit(3); });
    // malloc_stats holds the heap's lock while it prints.
    const auto interrupt = [](void*, const char*, std::size_t) -> ssize_t { return raise(SIGINT); };
    stderr = fopencookie(nullptr, "w", {nullptr, interrupt, nullptr, nullptr});
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    malloc_stats();
    std::fputc('.', stderr); // A sanitizer's heap does not use the stream.
  };
  BOOST_TEST(output_of({}, program).ends_with("flushed status " + std::to_string(3 << 8)));
}

BOOST_AUTO_TEST_CASE(an_exit_that_interrupts_no_work_keeps_the_accelerators) {
  const auto program = [] {
    static static_objects kept;
    std::atexit([] { std::printf("%d ", kept.view[many - 1]); });
    exit_on_interrupt();
    add(new_view(L"ref"), kept.view, 7);
    std::raise(SIGINT);
  };
  BOOST_TEST(output_of({}, program) == "7 left");
}

BOOST_AUTO_TEST_SUITE_END()
