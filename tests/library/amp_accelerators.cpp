/// \file
/// The list of accelerators, their properties and their views.
#include "support/amp_test.h"

using namespace amp_test;
using namespace concurrency;

BOOST_AUTO_TEST_SUITE(amp_accelerators)

BOOST_AUTO_TEST_CASE(the_host_is_first_and_the_reference_is_last) {
  const std::vector<accelerator> all = accelerator::get_all();
  BOOST_TEST_REQUIRE(all.size() >= 3U);
  BOOST_TEST(all.front() == accelerator(accelerator::cpu_accelerator));
  BOOST_TEST(all.back() == accelerator(accelerator::direct3d_ref));
  BOOST_TEST(all.back().is_emulated);
  BOOST_TEST(accelerator(accelerator::direct3d_warp) == accelerator(L"simd"));
  BOOST_TEST(accelerator(accelerator::default_accelerator) == accelerator());
}

BOOST_AUTO_TEST_CASE(the_default_is_fixed_once_used) {
  const array_view<int> used(1);
  parallel_for_each(used.extent, [=](index<1> i) restrict(amp) { used[i] = 1; });
  const accelerator before;
  BOOST_TEST(!accelerator::set_default(before.device_path == L"ref" ? L"simd" : L"ref"));
  BOOST_TEST(accelerator() == before);
}

BOOST_DATA_TEST_CASE(an_accelerator_describes_itself, kernel_accelerators(), target) {
  BOOST_TEST(accelerator(target.device_path) == target);
  BOOST_TEST(!target.description.empty());
  BOOST_TEST(target.dedicated_memory > 0U);
  BOOST_TEST(target.supports_double_precision);
  BOOST_TEST(target.supports_cpu_shared_memory ==
             (target.default_cpu_access_type == access_type_read_write));
}

BOOST_DATA_TEST_CASE(views_are_equal_if_they_name_one_queue, kernel_accelerators(), target) {
  const accelerator_view created = target.create_view(queuing_mode_immediate);
  BOOST_CHECK(created == accelerator_view(created));
  BOOST_CHECK(created != target.create_view(queuing_mode_immediate));
  BOOST_CHECK(target.default_view == target.default_view);
  BOOST_TEST(created.accelerator == target);
  BOOST_TEST(created.queuing_mode == queuing_mode_immediate);
  BOOST_TEST(target.default_view.queuing_mode == queuing_mode_automatic);
  BOOST_TEST(created.version == target.version);
  BOOST_TEST(!created.is_auto_selection);
}

BOOST_DATA_TEST_CASE(the_auto_selection_view_runs_kernels_on_any_array, kernel_accelerators(),
                     target) {
  const accelerator_view automatic = accelerator::get_auto_selection_view();
  BOOST_TEST(automatic.is_auto_selection);
  array<int> values(3, target.get_default_view());
  parallel_for_each(automatic, values.extent,
                    [&values](index<1> i) restrict(amp) { values[i] = i[0]; });
  automatic.flush();
  automatic.wait();
  CHECK_ELEMENTS(values, {0, 1, 2});
}

BOOST_AUTO_TEST_CASE(the_default_access_type_is_fixed_once_used) {
  accelerator device;
  const access_type used = array<int>(1).cpu_access_type;
  BOOST_TEST(!device.set_default_cpu_access_type(access_type_read));
  BOOST_TEST(device.default_cpu_access_type == used);
}

BOOST_AUTO_TEST_SUITE_END()
