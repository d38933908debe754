// Heat spreading in a plate whose edges are held at zero, over several machines. Each MPI rank has
// a band of rows on one accelerator. Only the rows at the band's edges travel, through sections.
//
//   hcc -std=c++amp -O2 heat_mpi.cpp $(pkg-config --cflags --libs ompi-cxx) -o heat_mpi
//   mpirun -np 3 ./heat_mpi
#include <amp.h>
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <vector>

using namespace concurrency;

using plate = array_view<double, 2>;

// Without the edges.
constexpr int rows = 100;
constexpr int columns = 80;
constexpr double diffusion = 0.2;
constexpr double pi = 3.14159265358979323846;

/// The ranks of one machine take its GPUs in turn. Without a GPU, they use its vector units.
accelerator choose_accelerator() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int local_rank = 0;
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);

  std::vector<accelerator> gpus;
  for (const accelerator& device : accelerator::get_all())
    if (device.device_path.find(L':') != std::wstring::npos) // cuda:0, hsa:1 and so on.
      gpus.push_back(device);
  return gpus.empty() ? accelerator() : gpus[local_rank % gpus.size()];
}

/// Sends one row to a neighbour, and receives another from the opposite neighbour.
void shift(const plate& band, int sent_row, int receiver, int received_row, int sender) {
  const array_view<const double, 2> sent = band.section(sent_row, 1, 1, columns);
  const plate received = band.section(received_row, 1, 1, columns);
  // Indexing a section on the host fetches just that section. Through a view that is not const, it
  // also marks it as changed, so the next kernel uploads it.
  MPI_Sendrecv(&sent(0, 0), columns, MPI_DOUBLE, receiver, 0, &received(0, 0), columns, MPI_DOUBLE,
               sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void step(const accelerator_view& queue, const array_view<const double, 2>& from, const plate& to) {
  parallel_for_each(queue, from.extent - 2, [=](index<2> inner) restrict(amp) {
    const int y = inner[0] + 1, x = inner[1] + 1;
    const double around = from(y - 1, x) + from(y + 1, x) + from(y, x - 1) + from(y, x + 1);
    to(y, x) = from(y, x) + diffusion * (around - 4 * from(y, x));
  });
}

/// This pattern keeps its shape and only fades, so the exact answer is known.
double pattern(int row, int column) {
  return std::sin(pi * row / (rows + 1)) * std::sin(pi * column / (columns + 1));
}

/// Gives the sum of this rank's errors.
double solve(int rank, int ranks) {
  const accelerator_view queue = choose_accelerator().default_view;
  const int first = rows * rank / ranks, height = rows * (rank + 1) / ranks - first;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

  // A frame one cell wide holds the plate's edges and the neighbours' rows.
  const extent<2> framed(height + 2, columns + 2);
  std::vector<double> even(framed.size()), odd(framed.size());
  const plate bands[] = {plate(framed, even), plate(framed, odd)};
  for (int y = 1; y <= height; ++y)
    for (int x = 1; x <= columns; ++x)
      bands[0](y, x) = pattern(first + y, x);

  const int steps = 100;
  for (int i = 0; i < steps; ++i) {
    shift(bands[i % 2], 1, above, height + 1, below);
    shift(bands[i % 2], height, below, 0, above);
    step(queue, bands[i % 2], bands[(i + 1) % 2]);
  }

  const double curvature = 4 - 2 * std::cos(pi / (rows + 1)) - 2 * std::cos(pi / (columns + 1));
  const double fading = std::pow(1 - diffusion * curvature, steps);
  double error = 0;
  for (int y = 1; y <= height; ++y)
    for (int x = 1; x <= columns; ++x)
      error += std::fabs(bands[steps % 2](y, x) - fading * pattern(first + y, x));
  return error;
}

int main(int argc, char** argv) {
  // hcamp has threads of its own, but they never call MPI.
  int threading = 0, rank = 0, ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > rows) {
    std::fprintf(stderr, "The plate has only %d rows for %d ranks.\n", rows, ranks);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }

  double error = solve(rank, ranks);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("%d ranks, total error %g\n", ranks, error);
  MPI_Finalize();
  return error < 1e-9 ? 0 : 1;
}
