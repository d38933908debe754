// The twins of kernels.cpp. The host defines WIDTH, BLOCK and DEPTH.

#define Y ((int)get_global_id(1))
#define X ((int)get_global_id(0))

kernel void triad(global const uint* in, global uint* out) {
  const int i = Y * WIDTH + X;
  out[i] = 3 * in[i] + out[i];
}

kernel void bytes(global const uchar* in, global uchar* out) {
  const int i = Y * 4 * WIDTH + X;
  out[i] += 255 - in[i];
}

kernel void stencil(global const uint* in, global uint* out) {
  const int y = Y, x = X, i = y * WIDTH + x;
  if (y > 0 && y < get_global_size(1) - 1 && x > 0 && x < WIDTH - 1)
    out[i] = in[i - WIDTH] + in[i + WIDTH] + in[i - 1] + in[i + 1] - 4 * in[i];
}

kernel void product(global const uint* in, global uint* out) {
  local uint left[BLOCK][BLOCK];
  local uint right[BLOCK][BLOCK];
  const int y = get_local_id(1), x = get_local_id(0);
  uint sum = 0;
  for (int start = 0; start < DEPTH; start += BLOCK) {
    left[y][x] = in[Y * WIDTH + start + x];
    right[y][x] = in[(start + y) * WIDTH + X];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < BLOCK; ++k)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[Y * WIDTH + X] = sum;
}

kernel void reduction(global const uint* in, global uint* out) {
  local uint part[WIDTH];
  const int x = X;
  part[x] = in[Y * WIDTH + x];
  for (int stride = WIDTH / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x < stride)
      part[x] += part[x + stride];
  }
  if (x == 0)
    out[Y * WIDTH] = part[0];
}

kernel void histogram(global const uint* in, global uint* out) {
  local uint bins[WIDTH];
  const int x = X;
  bins[x] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[in[Y * WIDTH + x]], 1U);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[x], bins[x]);
}
