/// \file
/// Kernels in binaries that earlier releases built. Each format's layout is written out here on
/// purpose, so that a change to kernel_abi.h cannot take these tests along.
#include "support/boost_test.h"

#include <hcamp/runtime.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace {
namespace format_1 {

struct view {
  int* data;
  hcamp_buffer* buffer;
  std::uint64_t offset, ticket;
  std::int32_t extent, source_extent;
};

struct arguments {
  view numbers;
  std::int32_t step, padding;
  std::array<std::int32_t, 3> extent, tile, first_block;
  std::uint32_t dynamic_tile_bytes;
  std::int32_t length;
};

struct box {
  std::array<std::int32_t, 3> begin, end;
};

void count_down(const arguments* given, const box* part, void* /*scratch*/) {
  for (int i = part->begin[0]; i < part->end[0]; ++i)
    given->numbers.data[i] += (given->extent[0] + given->length - i) * given->step;
}

struct capture {
  std::uint32_t kind = 1, flags = 1, offset = 0, view_offset = 0, rank = 1, element_bytes = 4;
  const char* name = "numbers";
};

struct image {
  std::uint32_t target = 1, lanes = 1;
  std::uint64_t scratch_bytes = 0;
  decltype(&count_down) code = count_down;
  const char* text = "count_down";
};

const capture only_capture;
const image only_image;
void* state = nullptr;

struct kernel {
  std::uint32_t format = 1, flags = 0, object_bytes = 48, grid_offset = 48, argument_bytes = 92;
  std::uint32_t capture_count = 1, image_count = 1, tile_bytes = 0;
  const capture* captures = &only_capture;
  const image* images = &only_image;
  const char* location = "old.cpp:7";
  void** runtime_state = &state;
  std::uint32_t log_offset = 0, variable_count = 0;
  const void* variables = nullptr;
  const char* stop_reasons = "";
};

} // namespace format_1

hcamp_status launch(const format_1::kernel& kernel, const char* path, std::vector<int>& numbers) {
  const auto length = static_cast<std::int32_t>(numbers.size());
  const hcamp_buffer_info source = {sizeof source,     HCAMP_SOURCE_HOST_MEMORY,
                                    HCAMP_DIALECT_AMP, 1,
                                    &length,           sizeof(int),
                                    numbers.data(),    nullptr};
  format_1::arguments object{};
  object.numbers.extent = object.numbers.source_extent = length;
  object.step = 10;
  hcamp_device* device = nullptr;
  hcamp_queue* queue = nullptr;
  BOOST_REQUIRE_EQUAL(hcamp_buffer_create(&source, &object.numbers.buffer), HCAMP_OK);
  BOOST_REQUIRE_EQUAL(hcamp_device_find(path, &device), HCAMP_OK);
  BOOST_REQUIRE_EQUAL(hcamp_queue_default(device, HCAMP_DIALECT_AMP, &queue), HCAMP_OK);

  const hcamp_launch_info info = {sizeof info,
                                  HCAMP_DIALECT_AMP,
                                  reinterpret_cast<const hcamp_kernel*>(&kernel),
                                  &object,
                                  queue,
                                  &length,
                                  nullptr,
                                  1,
                                  0};
  const hcamp_status status = hcamp_launch(&info, nullptr);
  hcamp_buffer_destroy(object.numbers.buffer);
  hcamp_queue_release(queue);
  return status;
}

bool last_error_has(const char* text) {
  return std::string(hcamp_last_error()).find(text) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_CASE(format_1_runs) {
  for (const char* path : {"simd", "ref"}) {
    std::vector<int> numbers = {1, 2, 3};
    BOOST_TEST(launch({}, path, numbers) == HCAMP_OK);
    BOOST_TEST(numbers == std::vector<int>({61, 52, 43}), boost::test_tools::per_element());
  }
}

BOOST_AUTO_TEST_CASE(a_newer_format_is_refused_by_name) {
  format_1::kernel future;
  future.format = 999;
  future.captures = nullptr;
  future.images = nullptr;
  future.runtime_state = nullptr;
  const auto* const descriptor = reinterpret_cast<const hcamp_kernel*>(&future);
  hcamp_register_kernels(&descriptor, 1);
  std::vector<int> numbers = {1};
  BOOST_TEST(launch(future, "simd", numbers) == HCAMP_UNSUPPORTED);
  BOOST_TEST(last_error_has("format 999"));
  BOOST_TEST(numbers.front() == 1);
  hcamp_unregister_kernels(&descriptor, 1);
}

BOOST_AUTO_TEST_CASE(an_image_without_code_gives_its_reason) {
  format_1::image absent;
  absent.code = nullptr;
  absent.text = "it was left out. Put it back";
  void* state = nullptr;
  format_1::kernel kernel;
  kernel.images = &absent;
  kernel.runtime_state = &state;
  std::vector<int> numbers = {1};
  BOOST_TEST(launch(kernel, "ref", numbers) == HCAMP_UNSUPPORTED);
  BOOST_TEST(last_error_has("old.cpp:7"));
  BOOST_TEST(last_error_has(absent.text));
}
