/// \file
/// HCAMP_TRACE and HCC_PROFILE, on `ref`, which copies as a GPU does.
#include "runtime/runtime_test.h"

#define BOOST_BIND_GLOBAL_PLACEHOLDERS
#include <boost/property_tree/json_parser.hpp>

#include <algorithm>
#include <filesystem>

BOOST_AUTO_TEST_SUITE(tracing)

using namespace runtime_test;
using boost::property_tree::ptree;

constexpr int size = 250;

struct trace_file {
  ~trace_file() { std::filesystem::remove(path); }

  /// Throws unless the file is JSON.
  std::vector<ptree> events(const std::string& key, const std::string& value) const {
    ptree root;
    read_json(path, root);
    std::vector<ptree> found;
    for (const auto& entry : root.get_child("traceEvents"))
      if (entry.second.get(key, "") == value)
        found.push_back(entry.second);
    return found;
  }

  const std::string path =
      std::filesystem::temp_directory_path() / ("hcamp trace " + std::to_string(getpid()));
};

static double end_of(const ptree& event) {
  return event.get<double>("ts") + event.get<double>("dur");
}

static void one_round_trip() {
  const hc::accelerator_view queue = new_view(L"ref");
  ints data(size);
  const hc::array_view<int> view(size, data);
  add(queue, view, 1);
  std::printf("%d", hc::array_view<const int>(view)[0]);
}

static std::string summary_of(const std::function<void()>& program) {
  return output_of({{"HCAMP_TRACE", "summary"}}, program);
}

BOOST_FIXTURE_TEST_CASE(a_trace_has_each_kernel_copy_and_wait, trace_file) {
  BOOST_TEST(output_of({{"HCAMP_TRACE", path}}, one_round_trip) == "1");
  const std::vector<ptree> kernels = events("cat", "kernel");
  const std::vector<ptree> copies = events("cat", "copy");
  BOOST_TEST_REQUIRE(kernels.size() == 1U);
  BOOST_TEST_REQUIRE(copies.size() == 2U);
  BOOST_TEST(kernels[0].get("ph", "") == "X");
  BOOST_TEST(contains(kernels[0].get("name", ""), "runtime_test.h:"));
  BOOST_TEST(copies[0].get("args.direction", "") == "host to device");
  BOOST_TEST(copies[0].get("args.bytes", 0) == 1000);
  BOOST_TEST(contains(copies[1].get("args.for", ""), "'values' of the kernel at"));
  BOOST_TEST(copies[1].get("args.reason", "") == "host read of a stale view");
  BOOST_TEST(end_of(copies[0]) <= kernels[0].get<double>("ts"));
  BOOST_TEST(end_of(kernels[0]) <= copies[1].get<double>("ts"));

  const std::vector<ptree> waits = events("cat", "wait");
  const auto is_the_reads = [](const ptree& event) {
    return event.get("args.reason", "") == "host read of a stale view";
  };
  const ptree wait = waits.at(std::ranges::find_if(waits, is_the_reads) - waits.begin());
  BOOST_TEST(end_of(wait) >= end_of(kernels[0]));
  std::map<std::string, std::string> tracks;
  for (const ptree& track : events("name", "thread_name"))
    tracks[track.get("tid", "")] = track.get("args.name", "");
  BOOST_TEST(tracks[wait.get("tid", "")] == "main thread");
  BOOST_TEST(tracks[copies[0].get("tid", "")] == "ref transfers 1");
  BOOST_TEST(tracks[kernels[0].get("tid", "")] == "ref view 2");
}

BOOST_FIXTURE_TEST_CASE(threads_that_never_wait_lose_no_event, trace_file) {
  const auto program = [] {
    static int values[3];
    static const hc::accelerator_view shared = new_view(L"simd");
    on_threads(3, [](int number) {
      for (int launch = 0; launch < 700; ++launch)
        add_raw(shared, values + number, 1);
    });
    std::atexit([] { add_raw(shared, values, 1); });
  };
  BOOST_TEST(output_of({{"HCAMP_TRACE", path}}, program) == "");
  BOOST_TEST(events("cat", "kernel").size() == 2101U);
}

BOOST_FIXTURE_TEST_CASE(neither_a_fork_nor_a_sudden_end_breaks_the_file, trace_file) {
  const auto program = [] {
    for (int launch = 0; launch < 200; ++launch)
      small_sum(new_view(L"ref"));
    output_of({}, [] { small_sum(new_view(L"simd")); });
    _exit(0);
  };
  BOOST_TEST(output_of({{"HCAMP_TRACE", path}}, program) == "");
  BOOST_TEST(events("cat", "kernel").size() > 100U);
  BOOST_TEST(events("args.accelerator", "simd").empty());
}

static void launch_from_an_odd_file();

BOOST_FIXTURE_TEST_CASE(any_name_stays_json, trace_file) {
  BOOST_TEST(output_of({{"HCAMP_TRACE", path}}, launch_from_an_odd_file) == "");
  BOOST_TEST(events("cat", "kernel").at(0).get("name", "") == "a \"b\"\\\t\u00e9.cpp:7");
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_written_gets_one_message) {
  BOOST_TEST(output_of({{"HCAMP_TRACE", "/dev/full"}}, one_round_trip) ==
             "hcamp: cannot write the trace to \"/dev/full\": No space left on device. "
             "The program goes on.\n1");
  BOOST_TEST(contains(output_of({{"HCAMP_TRACE", "/dev/null/x"}}, one_round_trip),
                      "Not a directory. The program goes on.\n1"));
}

BOOST_FIXTURE_TEST_CASE(hcc_profile_asks_for_a_summary_or_a_trace, trace_file) {
  BOOST_TEST(output_of({{"HCC_PROFILE", "0"}}, one_round_trip) == "1");
  BOOST_TEST(contains(output_of({{"HCC_PROFILE", "1"}}, one_round_trip), "hcamp: summary"));
  BOOST_TEST(output_of({{"HCC_PROFILE", "2"}, {"HCC_PROFILE_FILE", path}}, one_round_trip) == "1");
  BOOST_TEST(events("cat", "kernel").size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_summary_names_each_kind_of_waste) {
  const std::string summary = summary_of([] {
    const hc::accelerator_view queue = new_view(L"ref");
    ints data(size);
    const ints table(size);
    const hc::array_view<int> view(size, data);
    for (int round = 0; round < 5; ++round) {
      add(queue, view, view[0]);
      assign(queue, hc::array_view<int>(size), hc::array_view<const int>(size, table));
    }
    assign(queue, hc::array_view<int>(size, ints(size).data()), view);
  });
  BOOST_TEST(contains(summary, "4          4000  ref      device to host: host read or write"));
  BOOST_TEST(contains(summary, "travels back and forth (4 uploads, 4000 bytes)"));
  BOOST_TEST(contains(summary, "new view of the same memory each time (4 uploads, 4000 bytes)"));
  BOOST_TEST(contains(summary, "hint: 'target' of the kernel at"));
  BOOST_TEST(contains(summary, "never read (1 upload, 1000 bytes)"));
}

/// The kernel keeps its sum in a register unless its views overlap.
static void sum_over_addresses(bool overlaps) {
  const hc::accelerator_view queue = new_view(L"ref");
  hc::array<int> memory(size, ints(size, 1).begin(), queue);
  int* const address = memory.accelerator_pointer();
  const hc::array<int> terms(hc::extent<1>(10), queue, address);
  hc::array<int> apart(hc::extent<1>(10), queue, address + 10);
  const hc::array_view<const int> in = terms;
  const hc::array_view<int> out = overlaps ? memory : apart;
  hc::parallel_for_each(queue, hc::extent<1>(1), [=](hc::index<1> i) [[hc]] {
    for (int k = 0; k < in.get_extent()[0]; ++k)
      out[i + 5] += in[k];
  });
  std::printf("sum %d\n", out[5]);
}

BOOST_AUTO_TEST_CASE(arrays_over_pointers_overlap_by_their_addresses) {
  const std::string apart = summary_of([] { sum_over_addresses(false); });
  BOOST_TEST(contains(apart, "sum 11"));
  BOOST_TEST(!contains(apart, "with every index tested"));
  BOOST_TEST(contains(summary_of([] { sum_over_addresses(true); }), "sum 16"));
}

BOOST_AUTO_TEST_CASE(a_thrifty_program_gets_no_hint) {
  const std::string summary = summary_of([] {
    const hc::accelerator_view queue = new_view(L"ref");
    ints data(size), result(size);
    const hc::array_view<int> view(size, data), out(size, result);
    for (int part = 0; part < 5; ++part) {
      add(queue, view.section(part * 50, 50), 1);
      view.section(part * 50, 50)[0] = 0;
    }
    for (int round = 0; round < 5; ++round) {
      out.discard_data();
      assign(queue, out, view);
      add(queue, view, hc::array_view<const int>(view)[0]);
    }
  });
  BOOST_TEST(contains(summary, "launches"));
  BOOST_TEST(!contains(summary, "hint"));
}

static void launch_from_an_odd_file() {
  const hc::array_view<int> out(1);
#line 7 "a \"b\"\\\t\u00e9.cpp"
  const auto kernel = [=](hc::index<1> i) [[hc]] { out[i] = 0; };
  hc::parallel_for_each(new_view(L"ref"), out.get_extent(), kernel);
}

BOOST_AUTO_TEST_SUITE_END()
