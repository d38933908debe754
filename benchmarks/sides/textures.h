/// \file
/// Textures of four 8-bit channels, made from packed pixels, for hcc and nvcc.

#pragma once

#include "sides/amp.h"

#if defined(__HCC__)
#include <amp_graphics.h>

namespace benchmark {

using concurrency::graphics::address_clamp, concurrency::graphics::filter_linear;
using concurrency::graphics::float_2, concurrency::graphics::unorm_4;
using concurrency::graphics::texture, concurrency::graphics::texture_view;

inline texture_view<const unorm_4, 2> read_texture(device& on, const std::vector<unsigned>& pixels,
                                                   int rows, int columns) {
  const unsigned bytes = pixels.size() * sizeof(unsigned);
  on.count_bytes(bytes);
  const texture<unorm_4, 2> image(rows, columns, pixels.data(), bytes, 8U, on.queue);
  return texture_view<const unorm_4, 2>(image);
}

inline texture_view<unorm_4, 2> write_texture(device& on, std::vector<unsigned>& pixels, int rows,
                                              int columns) {
  const unsigned bytes = pixels.size() * sizeof(unsigned);
  on.count_bytes(bytes);
  const auto image =
      std::make_shared<texture<unorm_4, 2>>(rows, columns, pixels.data(), bytes, 8U, on.queue);
  on.afterwards([=, &pixels] { concurrency::graphics::copy(*image, pixels.data(), bytes); });
  return texture_view<unorm_4, 2>(*image);
}

} // namespace benchmark

#elif defined(__CUDACC__)

namespace benchmark {

constexpr auto filter_linear = cudaFilterModeLinear;
constexpr auto address_clamp = cudaAddressModeClamp;

struct float_2 {
  float x, y;
  __device__ float_2(float x, float y) : x(x), y(y) {}
};

struct sampled_texture {
  cudaTextureObject_t object;

  template <auto Filter, auto Address> __device__ float4 sample(float_2 at) const {
    static_assert(Filter == filter_linear && Address == address_clamp);
    return tex2D<float4>(object, at.x, at.y);
  }
};

struct written_texture : array_view<unsigned, 2> {
  __device__ void set(index<2> at, float4 colour) const {
    const auto byte = [](float value) { return __float2uint_rn(255 * __saturatef(value)); };
    (*this)[at] =
        byte(colour.x) | byte(colour.y) << 8 | byte(colour.z) << 16 | byte(colour.w) << 24;
  }
};

inline sampled_texture read_texture(device& on, const std::vector<unsigned>& pixels, int rows,
                                    int columns) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  const std::size_t pitch = columns * sizeof(unsigned);
  cudaArray_t image = nullptr;
  check(cudaMallocArray(&image, &format, columns, rows));
  check(
      cudaMemcpy2DToArray(image, 0, 0, pixels.data(), pitch, pitch, rows, cudaMemcpyHostToDevice));

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = image;
  cudaTextureDesc sampler = {};
  sampler.addressMode[0] = sampler.addressMode[1] = address_clamp;
  sampler.filterMode = filter_linear;
  sampler.readMode = cudaReadModeNormalizedFloat;
  sampler.normalizedCoords = 1;
  cudaTextureObject_t object = 0;
  check(cudaCreateTextureObject(&object, &resource, &sampler, nullptr));
  on.keep({image, [object](cudaArray_t owned) {
             cudaDestroyTextureObject(object);
             cudaFreeArray(owned);
           }});
  return {object};
}

inline written_texture write_texture(device& on, std::vector<unsigned>& pixels, int rows,
                                     int columns) {
  return {on.write(pixels, rows, columns)};
}

} // namespace benchmark

#endif
