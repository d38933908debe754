// Hands arrays to cuBLAS between two kernels, with no copy and no wait.
//
//   hcc -hc cublas_product.cpp -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcublas

#include <cublas_v2.h>
#include <hc.hpp>
#include <hcamp_cuda.h>

#include <iostream>
#include <stdexcept>

namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(cublasGetStatusString(status));
}

} // namespace

int main() {
  constexpr int order = 1024;
  const hc::accelerator_view view = hc::accelerator().get_default_view();
  hc::array<float, 2> a(order, order, view), b(order, order, view), product(order, order, view);
  hc::parallel_for_each(view, a.get_extent(), [&](hc::index<2> i) [[hc]] {
    a[i] = i[0] % 7;
    b[i] = i[1] % 5;
  });

  float* const matrices[] = {a.accelerator_pointer(), b.accelerator_pointer(),
                             product.accelerator_pointer()};
  cublasHandle_t blas = nullptr;
  hcamp::with_cuda_stream(view, [&](cudaStream_t stream) {
    const float one = 1;
    const float zero = 0;
    check(cublasCreate(&blas));
    check(cublasSetStream(blas, stream));
    // cuBLAS stores columns where hc stores rows, which swaps the factors.
    check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, matrices[1], order,
                      matrices[0], order, &zero, matrices[2], order));
  });

  const hc::array_view<int> wrong(1);
  wrong[0] = 0;
  hc::parallel_for_each(view, product.get_extent(), [=, &product](hc::index<2> i) [[hc]] {
    if (product[i] != order * (i[0] % 7) * (i[1] % 5))
      hc::atomic_fetch_inc(&wrong[0]);
  });
  std::cout << wrong[0] << " wrong elements\n";
  check(cublasDestroy(blas));
  return wrong[0] == 0 ? 0 : 1;
}
