// Draws a spiral of the Mandelbrot set with C++ AMP, and compares it with a plain loop.
//
//   hcc -std=c++amp -O2 mandelbrot.cpp -lpng -o mandelbrot
//   ./mandelbrot picture.png
#include <amp.h>
#include <amp_math.h>
#include <png.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

using namespace concurrency;

constexpr int width = 1920;
constexpr int height = 1080;
constexpr int max_steps = 1000;
constexpr float centre_x = -0.7625f;
constexpr float centre_y = -0.0895f;
constexpr float pixel_size = 0.016f / width;

// How long z = z * z + c takes to escape, or 0 if it stays. restrict(cpu, amp) compiles the
// function for both the host and accelerators.
float escape_time(int row, int column) restrict(cpu, amp) {
  const float cx = centre_x + (column - width / 2.0f) * pixel_size;
  const float cy = centre_y + (row - height / 2.0f) * pixel_size;
  float x = 0, y = 0;
  int steps = 0;
  while (steps < max_steps && x * x + y * y < 256) {
    const float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
    ++steps;
  }
  // How far z overshot gives a fraction of a step, which smooths the bands of colour.
  return steps == max_steps ? 0 : steps - fast_math::log2(fast_math::log2(x * x + y * y));
}

void draw_on_accelerator(std::vector<float>& times) {
  array_view<float, 2> picture(height, width, times);
  picture.discard_data(); // The kernel writes every pixel, so nothing needs copying in.
  parallel_for_each(picture.extent, [=](index<2> pixel) restrict(amp) {
    picture[pixel] = escape_time(pixel[0], pixel[1]);
  });
  picture.synchronize();
}

void draw_with_plain_loop(std::vector<float>& times) {
  for (int row = 0; row < height; ++row)
    for (int column = 0; column < width; ++column)
      times[row * width + column] = escape_time(row, column);
}

double milliseconds_for(void (*draw)(std::vector<float>&), std::vector<float>& times) {
  using std::chrono::steady_clock;
  const auto start = steady_clock::now();
  draw(times);
  return std::chrono::duration<double, std::milli>(steady_clock::now() - start).count();
}

// Accelerators fuse multiplies with adds, and at the set's edge one rounding changes the result.
// So this compares the pixels that resemble their neighbours.
double percent_matching(const std::vector<float>& times, const std::vector<float>& expected) {
  int compared = 0, matching = 0;
  for (int i = 1; i < width * height - 1; ++i) {
    const auto is_near = [&](float time) { return std::fabs(time - expected[i]) < 0.5f; };
    if (is_near(expected[i - 1]) && is_near(expected[i + 1])) {
      ++compared;
      matching += is_near(times[i]);
    }
  }
  return 100.0 * matching / compared;
}

bool write_png(const char* path, const std::vector<float>& times) {
  std::vector<png_byte> colours;
  for (const float time : times)
    for (const float phase : {0.0f, 0.6f, 1.2f}) // Red, green and blue.
      colours.push_back(time == 0 ? 0 : 127.5f * (1 + std::cos(2.6f * std::log(time) + phase)));

  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&image, path, 0, colours.data(), 0, nullptr))
    return true;
  std::fprintf(stderr, "cannot write %s: %s\n", path, image.message);
  return false;
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "mandelbrot.png";
  std::vector<float> warm_up(width * height), times(width * height, -1), expected(width * height);

  draw_on_accelerator(warm_up); // The first launch starts the device and loads the kernel.
  const double kernel_time = milliseconds_for(draw_on_accelerator, times);
  const double loop_time = milliseconds_for(draw_with_plain_loop, expected);

  const double matching = percent_matching(times, expected);
  const bool correct = matching > 99.9;

  std::printf("Accelerator: %ls\n", accelerator().description.c_str());
  std::printf("Plain loop:  %.1f ms\n", loop_time);
  std::printf("C++ AMP:     %.1f ms, %.1f times as fast\n", kernel_time, loop_time / kernel_time);
  std::printf("Result:      %s, a %.2f%% match\n", correct ? "right" : "WRONG", matching);
  if (!write_png(path, times))
    return 1;
  std::printf("Picture:     %s\n", path);
  return correct ? 0 : 1;
}
