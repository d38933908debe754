// The kernels of amp/, with the same tiles. Dimension 0 is C++ AMP's last index.

#define WAIT() barrier(CLK_LOCAL_MEM_FENCE)

kernel void triad(global float* restrict a, global const float* restrict b,
                  global const float* restrict c, float factor) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + factor * c[i];
}

kernel void stencil(global const float* restrict input, global float* restrict output, int rows,
                    int columns) {
  const int row = get_global_id(1), column = get_global_id(0);
  const int cell = row * columns + column;
  if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1)
    output[cell] = 0.2f * (input[cell - columns] + input[cell - 1] + input[cell] + input[cell + 1] +
                           input[cell + columns]);
  else
    output[cell] = input[cell];
}

kernel void naive_product(global const float* restrict a, global const float* restrict b,
                          global float* restrict c, int order) {
  const int row = get_global_id(1), column = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < order; ++k)
    sum += a[row * order + k] * b[k * order + column];
  c[row * order + column] = sum;
}

kernel void tiled_product(global const float* restrict a, global const float* restrict b,
                          global float* restrict c, int order) {
  local float a_block[16][16], b_block[16][16];
  const int row = get_local_id(1), column = get_local_id(0);
  float sum = 0;
  for (int start = 0; start < order; start += 16) {
    a_block[row][column] = a[get_global_id(1) * order + start + column];
    b_block[row][column] = b[(start + row) * order + get_global_id(0)];
    WAIT();
    for (int k = 0; k < 16; ++k)
      sum += a_block[row][k] * b_block[k][column];
    WAIT();
  }
  c[get_global_id(1) * order + get_global_id(0)] = sum;
}

kernel void n_body(global const float4* restrict bodies, global float* restrict accelerations,
                   int count, float softening) {
  local float4 others[256];
  const size_t i = get_global_id(0);
  const float self_x = bodies[i].x, self_y = bodies[i].y, self_z = bodies[i].z;
  float x = 0, y = 0, z = 0;
  for (int start = 0; start < count; start += 256) {
    others[get_local_id(0)] = bodies[start + get_local_id(0)];
    WAIT();
    for (int k = 0; k < 256; ++k) {
      const float dx = others[k].x - self_x, dy = others[k].y - self_y, dz = others[k].z - self_z;
      const float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
      const float strength = others[k].w * inverse * inverse * inverse;
      x += strength * dx;
      y += strength * dy;
      z += strength * dz;
    }
    WAIT();
  }
  accelerations[3 * i] = x;
  accelerations[3 * i + 1] = y;
  accelerations[3 * i + 2] = z;
}

kernel void sum_tiles(global const float* restrict values, global float* restrict sums, int count) {
  local float partial[256];
  const int own = get_local_id(0), i = get_global_id(0);
  partial[own] = i < count ? values[i] : 0.0f;
  WAIT();
  for (int stride = 128; stride > 0; stride /= 2) {
    if (own < stride)
      partial[own] += partial[own + stride];
    WAIT();
  }
  if (own == 0)
    sums[get_group_id(0)] = partial[0];
}

kernel void clear(global unsigned* bins) { bins[get_global_id(0)] = 0; }

kernel void count_bytes(global const unsigned* restrict words, global unsigned* restrict bins,
                        int word_count) {
  local unsigned tile_bins[256];
  const int own = get_local_id(0);
  tile_bins[own] = 0;
  WAIT();
  for (int step = 0; step < 64; ++step) {
    const int i = (get_group_id(0) * 64 + step) * 256 + own;
    if (i < word_count) {
      const unsigned word = words[i];
      for (int shift = 0; shift < 32; shift += 8)
        atomic_inc(&tile_bins[(word >> shift) & 0xff]);
    }
  }
  WAIT();
  atomic_add(&bins[own], tile_bins[own]);
}

kernel void mandelbrot(global int* iterations, float left, float top, float pixel_size, int most) {
  const int row = get_global_id(1), column = get_global_id(0);
  const float cx = left + column * pixel_size, cy = top + row * pixel_size;
  float x = 0, y = 0;
  int count = 0;
  while (count < most && x * x + y * y <= 4.0f) {
    const float next_x = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next_x;
    ++count;
  }
  iterations[row * get_global_size(0) + column] = count;
}

float normal_cdf(float x) {
  const float t = 1.0f / (1.0f + 0.2316419f * fabs(x));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

kernel void black_scholes(global const float* restrict spots, global const float* restrict strikes,
                          global const float* restrict years, global float* restrict calls,
                          global float* restrict puts, float rate, float volatility) {
  const size_t i = get_global_id(0);
  const float spot = spots[i], strike = strikes[i], term = years[i];
  const float deviation = volatility * sqrt(term);
  const float d1 =
      (log(spot / strike) + (rate + 0.5f * volatility * volatility) * term) / deviation;
  const float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - deviation);
  const float present_strike = strike * exp(-rate * term);
  calls[i] = spot * n1 - present_strike * n2;
  puts[i] = present_strike * (1.0f - n2) - spot * (1.0f - n1);
}

kernel void transpose(global const float* restrict input, global float* restrict output) {
  local float block[16][17];
  const size_t row = get_local_id(1), column = get_local_id(0);
  block[row][column] = input[get_global_id(1) * get_global_size(0) + get_global_id(0)];
  WAIT();
  output[(get_group_id(0) * 16 + row) * get_global_size(1) + get_group_id(1) * 16 + column] =
      block[column][row];
}

kernel void scan_tiles(global const int* values, global int* sums, global int* totals, int count) {
  local int partial[256];
  const int own = get_local_id(0), i = get_global_id(0);
  int sum = i < count ? values[i] : 0;
  for (int distance = 1; distance < 256; distance *= 2) {
    partial[own] = sum;
    WAIT();
    if (own >= distance)
      sum += partial[own - distance];
    WAIT();
  }
  if (i < count)
    sums[i] = sum;
  if (own == 255)
    totals[get_group_id(0)] = sum;
}

kernel void add_earlier_tiles(global const int* restrict totals, global int* restrict sums,
                              int count) {
  const int i = get_global_id(0), tile = get_group_id(0);
  if (tile > 0 && i < count)
    sums[i] += totals[tile - 1];
}

kernel void merge_in_tiles(global const int* from, global int* to, int shortest, int longest) {
  local int keys[512];
  const int own = get_local_id(0), i = get_global_id(0);
  keys[own] = from[i];
  WAIT();
  for (int run = shortest; run <= longest; run *= 2) {
    const bool ascends = (i & run) == 0;
    for (int distance = min(run, 512) / 2; distance > 0; distance /= 2) {
      const int partner = own ^ distance;
      if (partner > own) {
        const int low = keys[own], high = keys[partner];
        if ((low > high) == ascends) {
          keys[own] = high;
          keys[partner] = low;
        }
      }
      WAIT();
    }
  }
  to[i] = keys[own];
}

kernel void order_pairs(global int* keys, int run, int distance) {
  const int pair = get_global_id(0);
  const int first = 2 * pair - (pair & (distance - 1));
  const int low = keys[first], high = keys[first + distance];
  if ((low > high) == ((first & run) == 0)) {
    keys[first] = high;
    keys[first + distance] = low;
  }
}

kernel void filter_rows(global const float* restrict weights, global const float* restrict input,
                        global float* restrict output, int radius) {
  const int row = get_global_id(1), column = get_global_id(0), columns = get_global_size(0);
  float sum = 0;
  for (int offset = -radius; offset <= radius; ++offset)
    sum += weights[radius + offset] * input[row * columns + clamp(column + offset, 0, columns - 1)];
  output[row * columns + column] = sum;
}

kernel void filter_columns(global const float* restrict weights, global const float* restrict input,
                           global float* restrict output, int radius) {
  const int row = get_global_id(1), column = get_global_id(0);
  const int rows = get_global_size(1), columns = get_global_size(0);
  float sum = 0;
  for (int offset = -radius; offset <= radius; ++offset)
    sum += weights[radius + offset] * input[clamp(row + offset, 0, rows - 1) * columns + column];
  output[row * columns + column] = sum;
}

kernel void sparse_product(global const int* restrict row_starts,
                           global const int* restrict columns, global const float* restrict entries,
                           global const float* restrict x, global float* restrict y) {
  const size_t row = get_global_id(0);
  float sum = 0;
  for (int entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
    sum += entries[entry] * x[columns[entry]];
  y[row] = sum;
}

kernel void stencil_3d(global const double* restrict input, global double* restrict output,
                       int side) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), last = side - 1;
  const int plane = side * side, cell = z * plane + y * side + x;
  if (x == 0 || y == 0 || z == 0 || x == last || y == last || z == last) {
    output[cell] = input[cell];
    return;
  }
  output[cell] =
      0.4 * input[cell] + 0.1 * (input[cell - 1] + input[cell + 1] + input[cell - side] +
                                 input[cell + side] + input[cell - plane] + input[cell + plane]);
}

typedef struct {
  float x, y, z, radius, red, green, blue, shine;
} sphere;

float3 unit(float3 v) { return v * rsqrt(dot(v, v)); }

float distance_to(float3 origin, float3 direction, global const sphere* ball) {
  const float3 offset = (float3)(ball->x, ball->y, ball->z) - origin;
  const float along = dot(offset, direction);
  if (along < 0)
    return -1;
  const float inside = ball->radius * ball->radius - dot(offset, offset) + along * along;
  if (inside < 0)
    return -1;
  return along - sqrt(inside);
}

bool is_blocked(float3 origin, float3 direction, global const sphere* spheres, int count) {
  for (int i = 0; i < count; ++i)
    if (distance_to(origin, direction, spheres + i) > 0)
      return true;
  return false;
}

kernel void ray_tracer(global const sphere* restrict spheres, global float* restrict image,
                       int count) {
  const int row = get_global_id(1), column = get_global_id(0), side = get_global_size(0);
  const float3 light = (float3)(0.48f, 0.64f, -0.6f);
  const float step = 1.0f / side;
  float3 origin = 0, colour = 0;
  float3 direction = unit((float3)(column * step - 0.5f, 0.5f - row * step, 1));
  float weight = 1;
  for (int bounce = 0; bounce < 3; ++bounce) {
    int nearest = -1;
    float least = 1e30f;
    for (int i = 0; i < count; ++i) {
      const float distance = distance_to(origin, direction, spheres + i);
      if (distance > 0 && distance < least) {
        least = distance;
        nearest = i;
      }
    }
    if (nearest < 0) {
      colour += (float3)(0.4f, 0.6f, 0.9f) * weight;
      break;
    }
    const sphere ball = spheres[nearest];
    const float3 point = origin + direction * least;
    const float3 normal = unit(point - (float3)(ball.x, ball.y, ball.z));
    origin = point + normal * 0.01f;
    direction -= normal * (2 * dot(normal, direction));
    float brightness = 0.1f;
    if (dot(normal, light) > 0 && !is_blocked(origin, light, spheres, count))
      brightness += dot(normal, light);
    colour += (float3)(ball.red, ball.green, ball.blue) * (brightness * weight * (1 - ball.shine));
    weight *= ball.shine;
    if (weight < 0.05f)
      break;
  }
  vstore3(colour, row * side + column, image);
}

kernel void count_launch(global int* counters, int launch) {
  const size_t i = get_global_id(0);
  counters[i] = launch == 0 ? 1 : counters[i] + 1;
}
