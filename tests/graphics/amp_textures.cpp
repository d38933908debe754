/// \file
/// Textures: formats, mipmaps, views, copies and what they refuse at run time.
#include "graphics/results.h"

#include <amp_graphics.h>

#include <cstdint>
#include <list>

BOOST_AUTO_TEST_SUITE(amp_textures)

using namespace amp_test;
using namespace concurrency;
using namespace concurrency::graphics;
using namespace graphics_test;

static accelerator_view host_view() {
  return accelerator(accelerator::cpu_accelerator).default_view;
}

template <class Code, class Texture> ints codes_of(const Texture& source) {
  std::vector<Code> codes(source.data_length / sizeof(Code));
  copy(source, codes.data(), source.data_length);
  return {codes.begin(), codes.end()};
}

/// Stores each of `written` from a kernel, checks the codes in memory, and reads them back.
template <class Code, class T>
void check_format(const accelerator& target, const std::vector<T>& written, const ints& codes,
                  const numbers& read) {
  BOOST_TEST_INFO_SCOPE(8 * sizeof(Code) << " bits");
  const array_view<const T> values(written);
  texture<T, 1> image(values.extent, 8 * sizeof(Code), target.default_view);
  const writeonly_texture_view<T, 1> writer(image);
  parallel_for_each(values.extent, [=](index<1> i) restrict(amp) { writer.set(i, values[i]); });
  CHECK_ELEMENTS(codes_of<Code>(image), codes);
  check_results(
      [&](const array_view<double>& list) {
        parallel_for_each(values.extent, [=, &image](index<1> i) restrict(amp) {
          results(list, i[0] * short_vector_traits<T>::size) << image[i];
        });
      },
      read);
}

BOOST_DATA_TEST_CASE(narrow_integers_saturate, kernel_accelerators(), target) {
  const std::vector<int_4> values{{-70000, -129, -1, 0}, {127, 128, 32767, 32768}};
  check_format<std::int8_t>(target, values, {-128, -128, -1, 0, 127, 127, 127, 127},
                            {-128, -128, -1, 0, 127, 127, 127, 127});
  check_format<std::int16_t>(target, values, {-32768, -129, -1, 0, 127, 128, 32767, 32767},
                             {-32768, -129, -1, 0, 127, 128, 32767, 32767});
  check_format<std::int32_t>(target, values, {-70000, -129, -1, 0, 127, 128, 32767, 32768},
                             {-70000, -129, -1, 0, 127, 128, 32767, 32768});
  const std::vector<uint> sizes{200, 256, 0x80000000};
  check_format<std::uint8_t>(target, sizes, {200, 255, 255}, {200, 255, 255});
  check_format<std::uint16_t>(target, sizes, {200, 256, 65535}, {200, 256, 65535});
}

BOOST_DATA_TEST_CASE(fractions_round_to_the_nearest_code, kernel_accelerators(), target) {
  const std::vector<unorm_2> shades{{0, 1}, {0.5F, 0.3333F}};
  check_format<std::uint8_t>(target, shades, {0, 255, 128, 85}, {0, 1, 128 / 255.F, 85 / 255.F});
  check_format<std::uint16_t>(target, shades, {0, 65535, 32768, 21843},
                              {0, 1, 32768 / 65535.F, 21843 / 65535.F});
  const std::vector<norm> slopes{norm(-1), norm(-0.25F), norm(1)};
  check_format<std::int8_t>(target, slopes, {-127, -32, 127}, {-1, -32 / 127.F, 1});
  check_format<std::int16_t>(target, slopes, {-32767, -8192, 32767}, {-1, -8192 / 32767.F, 1});
  // A tie, a subnormal number and an overflow.
  const std::vector<float> reals{-2.5F, 2049, 0x3p-24F, 70000};
  check_format<std::uint16_t>(target, reals, {0xC100, 0x6800, 3, 0x7C00},
                              {-2.5, 2048, 0x3p-24, INFINITY});
}

BOOST_DATA_TEST_CASE(kernels_index_every_rank, kernel_accelerators(), target) {
  const accelerator_view queue = target.default_view;
  const ints data = counting(3 * 5 * 37);
  double_2 pairs[] = {{0.1, 0.2}, {0.3, 0.4}};
  const std::vector<float_3> triples{{1, 2, 3}, {4, 5, 6}};
  const std::int8_t lowest = -128;
  texture<int, 3> volume(3, 5, 37, data.begin(), data.end(), queue);
  const texture<double_2, 1> line(2, pairs, pairs + 2, queue);
  const texture<float_3, 2> column(2, 1, triples.begin(), triples.end(), queue);
  const texture<norm, 1> single(1, &lowest, 1, 8, queue);

  // The domain overhangs the texture, and those threads must change nothing.
  parallel_for_each(extent<3>(5, 7, 39), [&volume](index<3> i) restrict(amp) {
    const texture_view<int, 3> view(volume);
    volume.set(i - 1, view[i - 1] + 1000);
  });
  CHECK_ELEMENTS(codes_of<int>(volume), counting(data.size(), 1000));
  check_results(
      [&](const array_view<double>& list) {
        parallel_for_each(extent<1>(1), [&, list](index<1>) restrict(amp) {
          const texture_view<const float_3, 2> view(column);
          results out(list);
          out << volume(2, 1, 3) << volume(0, 0, 37) << volume(0, -1, 0) << volume.extent[2];
          out << line[1] << line(2) << view(1, 0) << single.get(index<1>(0));
        });
      },
      {1410, 0, 0, 37, 0.3, 0.4, 0, 0, 4, 5, 6, -1});
}

BOOST_DATA_TEST_CASE(mipmap_levels_hold_their_own_texels, kernel_accelerators(), target) {
  texture<uint, 2> image(extent<2>(3, 9), 16, 0, target.default_view);
  BOOST_TEST(image.mipmap_levels == 4);
  BOOST_TEST(image.data_length == 2 * (27 + 4 + 2 + 1));
  CHECK_ELEMENTS(components_of(image.get_mipmap_extent(2)), {1, 2});
  for (unsigned level = 0; level < image.mipmap_levels; ++level) {
    const texture_view<uint, 2> view(image, level);
    parallel_for_each(view.extent,
                      [=](index<2> i) restrict(amp) { view.set(i, 100 * level + i[1]); });
  }
  CHECK_ELEMENTS(codes_of<std::uint16_t>(texture_view<uint, 2>(image, 1)), {100, 101, 102, 103});

  const texture_view<const uint, 2> coarse(image, 1, 3);
  const texture_view<const uint, 2> third(coarse, 1, 1);
  const texture<uint, 2> clone(coarse);
  const texture_view<const uint, 2> cloned(clone);
  check_results(
      [&](const array_view<double>& list) {
        parallel_for_each(extent<1>(1), [=, &image](index<1>) restrict(amp) {
          const index<2> second(0, 1);
          results out(list);
          out << image(2, 8) << image.mipmap_levels << image.get_mipmap_extent(1)[1];
          out << coarse[second] << coarse.get(second, 1) << coarse.get(second, 2) << third[second];
          out << third.get(index<2>(), 1) << cloned.get(index<2>(), 2);
        });
      },
      {8, 4, 4, 101, 201, 0, 201, 0, 300});
}

BOOST_DATA_TEST_CASE(copies_move_sections, kernel_accelerators(), target) {
  const ints data = counting(12);
  const std::list<int> patch{-1, -2, -3, -4};
  const extent<2> square(2, 2);
  texture<int, 2> image(3, 4, target.default_view);
  copy(data.begin(), data.end(), image);
  copy(patch.begin(), patch.end(), image, index<2>(1, 2), square);
  copy_async(&data[11], sizeof(int), texture_view<int, 2>(image), index<2>(), extent<2>(1, 1))
      .get();
  ints all;
  copy(image, std::back_inserter(all));
  CHECK_ELEMENTS(all, {11, 1, 2, 3, 4, 5, -1, -2, 8, 9, -3, -4});

  ints part(4);
  copy_async(image, index<2>(0, 1), square, part.begin()).get();
  CHECK_ELEMENTS(part, {1, 2, 5, -1});
  copy(texture_view<const int, 2>(image), index<2>(1, 0), square, part.data(), 16);
  CHECK_ELEMENTS(part, {4, 5, 8, 9});

  for (const accelerator& other : accelerator::get_all()) {
    texture<int, 2> small(square, patch.begin(), patch.end(), other.default_view);
    copy(image, index<2>(1, 0), small, index<2>(0, 1), extent<2>(2, 1));
    CHECK_ELEMENTS(codes_of<int>(small), {-1, 4, -3, 8});
  }

  texture<int, 2> twin(image.extent, target.default_view);
  writeonly_texture_view<int, 2> writer(twin);
  image.copy_to(writer);
  CHECK_ELEMENTS(codes_of<int>(twin), all);
  copy(data.begin(), data.end(), writer);
  copy(twin, image);
  CHECK_ELEMENTS(codes_of<int>(image), data);
}

BOOST_DATA_TEST_CASE(a_staging_texture_exposes_its_bytes, kernel_accelerators(), target) {
  texture<uint_2, 3> staging(2, 1, 3, 8U, host_view(), target.default_view);
  BOOST_TEST((staging.accelerator_view == host_view()));
  BOOST_TEST((staging.associated_accelerator_view == target.default_view));
  BOOST_TEST(staging.row_pitch == 6);
  BOOST_TEST(staging.depth_pitch == 6);
  std::iota(static_cast<char*>(staging.data()), static_cast<char*>(staging.data()) + 12, 0);

  texture<uint_2, 3> image(staging, target.default_view);
  BOOST_TEST(image.data() == nullptr);
  CHECK_ELEMENTS(codes_of<char>(image), counting(12));
  copy("ABCDEFGHIJKL", 12, image);
  copy_async(image, staging).get();
  BOOST_TEST(static_cast<const char*>(std::as_const(staging).data())[7] == 'H');
  BOOST_CHECK_EXCEPTION(image.get_row_pitch(), runtime_exception, mentions{"staging"});
  BOOST_CHECK_EXCEPTION((texture_view<uint_2, 3>(staging)), runtime_exception, mentions{"staging"});
}

BOOST_DATA_TEST_CASE(copies_are_deep_and_views_outlive_moves, kernel_accelerators(), target) {
  const ints data = counting(3);
  texture<int, 1> first(3, data.begin(), data.end(), target.default_view);
  // In a lambda, which is no kernel although the compiler could make it one.
  const auto view = [&] { return texture_view<const int, 1>(first); }();
  texture<int, 1> second(1);
  second = first;
  copy(&data[2], 4, first, index<1>(0), extent<1>(1));
  CHECK_ELEMENTS(codes_of<int>(second), data);
  BOOST_TEST((second.accelerator_view == target.default_view));

  texture<int, 1> third(std::move(first));
  // NOLINTNEXTLINE(bugprone-use-after-move)
  BOOST_CHECK_EXCEPTION(copy(first, second), runtime_exception, mentions{"moved from"});
  third = std::move(second);
  CHECK_ELEMENTS(codes_of<int>(view), {2, 1, 2});
}

#define CHECK_REFUSED(expression, text)                                                            \
  BOOST_CHECK_EXCEPTION((expression), runtime_exception, mentions{text})

BOOST_AUTO_TEST_CASE(bad_shapes_and_copies_throw) {
  using plane = texture<int, 2>;
  const extent<2> shape(4, 4);
  ints data(16);
  CHECK_REFUSED(plane(4, 0), "(4, 0)");
  CHECK_REFUSED(plane(shape, 12), "12 bits");
  CHECK_REFUSED(plane(shape, 32, 4), "the most is 3");
  CHECK_REFUSED(plane(shape, data.begin(), data.end() - 1), "16 elements");
  CHECK_REFUSED(plane(shape, data.data(), 31, 16), "32 bytes");
  CHECK_REFUSED(plane(shape, nullptr, 64, 32), "null");
  BOOST_CHECK_THROW(plane(INT32_MAX, INT32_MAX), out_of_memory);
  BOOST_CHECK_THROW(plane(shape, 64), unsupported_feature);
  BOOST_CHECK_THROW((texture<float, 2>(shape, 8)), unsupported_feature);
  BOOST_CHECK_THROW((texture<float_3, 2>(shape, 16)), unsupported_feature);
  BOOST_CHECK_THROW((texture<double, 2>(shape, 32)), unsupported_feature);
  BOOST_CHECK_EXCEPTION((texture<unorm, 2>(shape, 32)), unsupported_feature, mentions{"8 or 16"});

  plane image(shape);
  plane narrow(shape, 8);
  plane pyramid(shape, 32, 2);
  const index<2> origin;
  CHECK_REFUSED(image.get_mipmap_extent(1), "level 1");
  CHECK_REFUSED((texture_view<int, 2>(pyramid, 2)), "level 2");
  CHECK_REFUSED((texture_view<const int, 2>(pyramid, 1, UINT32_MAX)), "that has 2");
  CHECK_REFUSED(copy(image, data.data(), 63), "64 bytes");
  CHECK_REFUSED(copy(image, index<2>(0, 1), shape, data.begin()), "does not lie within");
  CHECK_REFUSED(copy(narrow, data.begin()), "iterators");
  CHECK_REFUSED(copy(image, narrow), "bits per scalar element: 32 and 8");
  CHECK_REFUSED(copy(image, pyramid), "mipmap levels: 1 and 2");
  CHECK_REFUSED(copy(plane(2, 8), image), "(2, 8) and (4, 4)");
  CHECK_REFUSED(copy(image, origin, pyramid, origin, shape), "several mipmap levels");
  CHECK_REFUSED(copy(image, origin, image, origin, shape), "same texture");
  CHECK_REFUSED(sampler(filter_unknown), "filter_mode");
  CHECK_REFUSED(sampler(address_unknown), "address_mode");
}

#undef CHECK_REFUSED

BOOST_AUTO_TEST_SUITE_END()
