/// \file
/// Sampling and gathering, against values worked out by hand and against a plain model.
#include "graphics/results.h"

#include <amp_graphics.h>

#include <cmath>
#include <cstdint>
#include <random>

BOOST_AUTO_TEST_SUITE(amp_sampling)

using namespace amp_test;
using namespace concurrency;
using namespace concurrency::graphics;
using namespace graphics_test;

constexpr float border = -50;

/// One mipmap level of a volume, taken to go on for ever in each direction.
struct model_level {
  extent<3> shape;
  std::vector<float> texels;

  double at(index<3> position, address_mode mode) const {
    for (int d = 0; d < 3; ++d) {
      const int length = shape[d];
      const int phase = (position[d] + 1000 * length) % (2 * length);
      if (mode == address_wrap)
        position[d] = phase % length;
      else if (mode == address_mirror)
        position[d] = std::min(phase, 2 * length - 1 - phase);
      else if (mode == address_clamp)
        position[d] = std::clamp(position[d], 0, length - 1);
    }
    return shape.contains(position)
               ? texels[(position[0] * shape[1] + position[1]) * shape[2] + position[2]]
               : border;
  }

  /// A linear filter weighs each texel near the point with a tent function.
  double sample(float_3 point, const sampler& settings) const {
    const double place[] = {point.z * shape[0], point.y * shape[1], point.x * shape[2]};
    const index<3> inside(std::floor(place[0]), std::floor(place[1]), std::floor(place[2]));
    if (settings.filter_mode == filter_point)
      return at(inside, settings.address_mode);
    double sum = 0;
    for (int n = 0; n < 27; ++n) {
      const index<3> neighbour = inside + index<3>(n / 9, n / 3 % 3, n % 3) - 1;
      double weight = 1;
      for (int d = 0; d < 3; ++d)
        weight *= std::max(0.0, 1 - std::abs(neighbour[d] + 0.5 - place[d]));
      sum += weight * at(neighbour, settings.address_mode);
    }
    return sum;
  }
};

static double model_sample(const std::vector<model_level>& levels, const sampler& settings,
                           float_4 request) {
  const double detail = std::clamp<double>(request.w, 0, levels.size() - 1.0);
  if (settings.filter_mode == filter_point)
    return levels[std::lround(detail)].sample(request.xyz, settings);
  double sum = 0;
  for (std::size_t level = 0; level < levels.size(); ++level)
    sum +=
        std::max(0.0, 1 - std::abs(detail - level)) * levels[level].sample(request.xyz, settings);
  return sum;
}

BOOST_DATA_TEST_CASE(every_mode_agrees_with_the_model, kernel_accelerators(), target) {
  std::mt19937 random(1);
  texture<float, 3> volume(extent<3>(2, 5, 6), 32, 0, target.default_view);
  std::vector<model_level> levels;
  for (const extent<3>& shape : {extent<3>(2, 5, 6), extent<3>(1, 2, 3), extent<3>(1, 1, 1)}) {
    std::vector<float> texels(shape.size());
    for (float& texel : texels)
      texel = random() % 100;
    copy(texels.begin(), texels.end(), texture_view<float, 3>(volume, levels.size()));
    levels.push_back({shape, texels});
  }
  // Sixteenths are exact, and often fall on the edge between two texels.
  const auto coordinate = [&] { return static_cast<float>(random() % 96) / 16 - 2.5F; };
  std::vector<float_4> requests(301);
  for (float_4& request : requests)
    request = {coordinate(), coordinate(), coordinate(), coordinate()};
  for (std::size_t i = 0; i < requests.size(); i += 2)
    requests[i].xyz = requests[i].xyz / 4 + 0.5F;

  const texture_view<const float, 3> view(volume);
  const array_view<const float_4> points(requests);
  for (const filter_mode filter : {filter_point, filter_linear})
    for (const address_mode mode : {address_wrap, address_mirror, address_clamp, address_border}) {
      BOOST_TEST_INFO_SCOPE("filter " << filter << ", address mode " << mode);
      const sampler settings(filter, mode, float_4(border, 1, 2, 3));
      numbers expected;
      for (const float_4& request : requests)
        expected.push_back(model_sample(levels, settings, request));
      check_results(
          [&](const array_view<double>& list) {
            parallel_for_each(points.extent, [=](index<1> i) restrict(amp) {
              list[i] = view.sample(settings, points[i].xyz, points[i].w);
            });
          },
          expected, 1e-4);
    }
}

BOOST_DATA_TEST_CASE(gathering_runs_counterclockwise, kernel_accelerators(), target) {
  const std::uint8_t codes[] = {0, 255, 51, 204, 102, 153, 255, 0};
  const texture<unorm_2, 2> image(2, 2, codes, sizeof codes, 8, target.default_view);
  const texture_view<const unorm_2, 2> view(image);
  const sampler bordered(address_border, float_4(7, -7, 0, 0));
  check_results(
      [&](const array_view<double>& list) {
        parallel_for_each(extent<1>(1), [=](index<1>) restrict(amp) {
          const float_2 centre(0.5F);
          results out(list);
          out << view.gather_red(centre) << view.gather_green<address_wrap>(float_2(0, 0.5F));
          out << view.gather_blue(centre).x << view.gather_alpha(centre).x;
          out << view.gather_red(bordered, float_2(0.5F, 0));
          out << view.sample(centre) << view.sample<filter_point>(float_2(0.75F, 0.25F));
        });
      },
      {0.4, 1, 0.2, 0, 0, 0.6, 1, 0.8, 0, 1, 0, 0.2, 1, 1, 0.4, 0.6, 0.2, 0.8}, 1e-6);
}

BOOST_DATA_TEST_CASE(wild_coordinates_stay_within_the_texture, kernel_accelerators(), target) {
  const std::uint16_t halves[] = {0x4200, 0x4200, 0x4200};
  const texture<float, 1> threes(3, halves, sizeof halves, 16, target.default_view);
  const texture_view<const float, 1> view(threes);
  const std::vector<float> wild{NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 3e9F, -1e-30F};
  const array_view<const float> points(wild);
  for (const address_mode mode : {address_wrap, address_mirror, address_clamp}) {
    const sampler settings(mode);
    check_results(
        [&](const array_view<double>& list) {
          parallel_for_each(points.extent, [=](index<1> i) restrict(amp) {
            list[i] = view.sample(settings, points[i], points[i]);
          });
        },
        numbers(wild.size(), 3));
  }
}

/// A level of detail that is no constant keeps a sample from the texture unit.
template <class T, int N>
static void check_against_computed_samples(const accelerator& target, const extent<N>& shape,
                                           unsigned bits) {
  std::mt19937 random(bits);
  constexpr int channels = short_vector_traits<T>::size;
  // As floats or halves, these bytes are numbers from 1/128 to 2 in size.
  std::vector<std::uint8_t> bytes(shape.size() * channels * bits / 8);
  for (std::uint8_t& byte : bytes)
    byte = (random() & 0x83) | 0x3c;
  const texture<T, N> image(shape, bytes.data(), bytes.size(), bits, target.default_view);
  const texture_view<const T, N> view(image);
  constexpr int count = 101;
  const float level = 0;
  for (const filter_mode filter : {filter_point, filter_linear})
    for (const address_mode mode : {address_wrap, address_mirror, address_clamp, address_border}) {
      BOOST_TEST_INFO_SCOPE(bits << " bits, filter " << filter << ", address mode " << mode);
      const sampler settings(filter, mode, float_4(0.25F, -1.5F, 2, 0.75F));
      check_results(
          [&](const array_view<double>& list) {
            const array_view<double> computed(count * channels);
            parallel_for_each(extent<1>(count), [=](index<1> i) restrict(amp) {
              // No point is near the edge between two texels.
              const float_2 texels =
                  float_2(i[0] * 7 % 97 - 40, i[0] % 17 - 6) + (i[0] % 7 + 1) / 8.1F;
              typename texture_view<const T, N>::coordinates_type point;
              if constexpr (N == 1)
                point = texels.x / shape[0];
              else
                point = texels / float_2(shape[1], shape[0]);
              results(list, i[0] * channels) << view.sample(settings, point);
              results(computed, i[0] * channels) << view.sample(settings, point, level);
            });
            for (int i = 0; i < count * channels; ++i)
              list[i] -= computed[i];
          },
          numbers(count * channels), filter == filter_point ? 1.0 / 255 : 4.0 / 256);
    }
}

BOOST_DATA_TEST_CASE(hardware_agrees_within_its_weights, kernel_accelerators(), target) {
  for (const unsigned bits : {8, 16}) {
    check_against_computed_samples<unorm_4>(target, extent<2>(5, 24), bits);
    check_against_computed_samples<norm_2>(target, extent<1>(21), bits);
    check_against_computed_samples<float>(target, extent<2>(3, 16), 2 * bits);
  }
}

BOOST_DATA_TEST_CASE(only_a_texture_unit_rounds_weights, kernel_accelerators(), target) {
  constexpr float weight = 0x1p-12F;
  const auto blend = [&](int width, bool writes_same_texture) {
    std::vector<float> texels(2 * width);
    texels[1] = 1;
    texture<float, 2> image(extent<2>(2, width), 32, 2, target.default_view);
    texture<float, 2> other(image.extent, 32, 2, target.default_view);
    copy(texels.begin(), texels.end(), image);
    const texture_view<const float, 2> from(image);
    const texture_view<float, 2> to(writes_same_texture ? image : other, 1);
    parallel_for_each(to.extent, [=](index<2> i) restrict(amp) {
      to.set(i, from.sample(float_2((0.5F + weight) / width, 0.25F)));
    });
    copy(to, texels.begin());
    return texels[0];
  };
  BOOST_TEST(blend(8, false) == (target.device_path.rfind(L"cuda:", 0) == 0 ? 0 : weight));
  BOOST_TEST(blend(8, true) == weight);
  // Its rows are not aligned.
  BOOST_TEST(blend(4, false) == weight);
}

BOOST_AUTO_TEST_CASE(a_sampler_is_linear_and_clamps_by_default) {
  BOOST_TEST(sampler().filter_mode == filter_linear);
  BOOST_TEST(sampler(filter_point).address_mode == address_clamp);
  BOOST_TEST(sampler(address_wrap).filter_mode == filter_linear);
  BOOST_TEST((sampler().border_color == float_4(0)));
}

BOOST_AUTO_TEST_SUITE_END()
