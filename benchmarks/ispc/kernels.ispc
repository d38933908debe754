// Each function does one piece of a workload; twins.cpp spreads the pieces over the cores.
// The file is compiled once for each gang size, and GANG tells the copies apart.

#define PASTE(name, gang) name##_##gang
#define NAMED(name, gang) PASTE(name, gang)
#define NAME(name) NAMED(name, GANG)

export void NAME(multiply_row)(uniform const float a[], uniform const float b[], uniform float c[],
                               uniform int order, uniform int row) {
  foreach (column = 0 ... order) {
    float sum = 0;
    for (uniform int k = 0; k < order; ++k)
      sum += a[row * order + k] * b[k * order + column];
    c[row * order + column] = sum;
  }
}

// Four rows of sums stay in registers, so each load from b is used four times.
export void NAME(multiply_four_rows)(uniform const float a[], uniform const float b[],
                                     uniform float c[], uniform int order, uniform int top) {
  foreach (column = 0 ... order) {
    float sums[4] = {0, 0, 0, 0};
    for (uniform int k = 0; k < order; ++k) {
      const float factor = b[k * order + column];
      for (uniform int row = 0; row < 4; ++row)
        sums[row] += a[(top + row) * order + k] * factor;
    }
    for (uniform int row = 0; row < 4; ++row)
      c[(top + row) * order + column] = sums[row];
  }
}

export void NAME(attract)(uniform const float bodies[], uniform float accelerations[],
                          uniform int count, uniform float softening, uniform int begin,
                          uniform int end) {
  foreach (i = begin ... end) {
    const float self_x = bodies[4 * i], self_y = bodies[4 * i + 1], self_z = bodies[4 * i + 2];
    float x = 0, y = 0, z = 0;
    for (uniform int k = 0; k < count; ++k) {
      const float dx = bodies[4 * k] - self_x;
      const float dy = bodies[4 * k + 1] - self_y;
      const float dz = bodies[4 * k + 2] - self_z;
      const float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
      const float strength = bodies[4 * k + 3] * inverse * inverse * inverse;
      x += strength * dx;
      y += strength * dy;
      z += strength * dz;
    }
    accelerations[3 * i] = x;
    accelerations[3 * i + 1] = y;
    accelerations[3 * i + 2] = z;
  }
}

export void NAME(count_iterations)(uniform int iterations[], uniform int side, uniform float left,
                                   uniform float cy, uniform float pixel_size, uniform int most) {
  foreach (column = 0 ... side) {
    const float cx = left + column * pixel_size;
    float x = 0, y = 0;
    int count = 0;
    while (and(count < most, x * x + y * y <= 4.0f)) {
      unmasked {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
      }
      ++count;
    }
    iterations[column] = count;
  }
}

static inline float normal_cdf(float x) {
  const float t = 1.0f / (1.0f + 0.2316419f * abs(x));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return select(x > 0, 1.0f - tail, tail);
}

export void NAME(price)(uniform const float spots[], uniform const float strikes[],
                        uniform const float years[], uniform float calls[], uniform float puts[],
                        uniform float rate, uniform float volatility, uniform int begin,
                        uniform int end) {
  foreach (i = begin ... end) {
    const float spot = spots[i], strike = strikes[i], term = years[i];
    const float deviation = volatility * sqrt(term);
    const float d1 =
        (log(spot / strike) + (rate + 0.5f * volatility * volatility) * term) / deviation;
    const float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - deviation);
    const float present_strike = strike * exp(-rate * term);
    calls[i] = spot * n1 - present_strike * n2;
    puts[i] = present_strike * (1.0f - n2) - spot * (1.0f - n1);
  }
}
